#include "sim/formats/topologies/node/graph.h"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "sim/topology/cable.h"

namespace collsim::importing {
namespace {

class NodeBuilder {
 public:
  NodeBuilder(const NodeSketch& sketch, Blueprint& scenario, const Import& import)
      : sketch_{sketch}, scenario_{scenario}, import_{import}, bridges_(sketch.bridges.size()) {}

  Topology build() && {
    node_.rank_count = static_cast<int>(sketch_.gpus.size());
    for (const NodeSketch::Gpu& gpu : sketch_.gpus) add(gpu.name, DeviceKind::rank);
    add_bonds();
    const std::vector<int> switches = add_bridges("pcie", DeviceKind::pcie_switch);
    const std::vector<int> cpus = add_bridges("cpu", DeviceKind::cpu);

    for (Rank gpu = 0; gpu < node_.rank_count; ++gpu) hang(gpu, sketch_.gpus[gpu].uplink);
    for (const NodeSketch::Nic& nic : sketch_.nics) add_nic(nic);
    for (const int bridge : switches) {
      hang(bridges_[bridge], sketch_.bridges[bridge]);
      // The scenario has one level of switches, so the costs fitted on it include the delay of the real ones below.
      if (!sketch_.is_cpu(sketch_.bridges[bridge].bridge)) node_.links.back().latency = {};
    }
    const Cable socket = cable_of(LinkKind::socket);
    for (const int a : cpus) {
      for (const int b : cpus) {
        if (a < b) node_.links.push_back(socket.between(bridges_[a], bridges_[b]));
      }
    }
    return std::move(node_);
  }

 private:
  DeviceId add(std::string name, DeviceKind kind) {
    node_.devices.push_back({std::move(name), kind});
    return static_cast<DeviceId>(node_.devices.size()) - 1;
  }

  yaml::Value figure(const std::string& key) {
    if (std::optional<yaml::Value> value = scenario_.parameter(key)) return *value;
    throw InputError{{import_.source()},
                     fmt::format("the file has {} links, but the GPU model {} has none; choose another with --set gpu=",
                                 name_of(link_kinds, sketch_.bond_kind), sketch_.model->name)};
  }

  /// Scenarios name their parameters after the kind of link.
  Cable cable_of(LinkKind kind) {
    const std::string name{name_of(link_kinds, kind)};
    return {yaml::read_rate(figure(name + "_speed")), yaml::read_time(figure(name + "_latency")), kind};
  }

  void add_bonds() {
    // Where a rack has the NVSwitches, the scenario adds them.
    const bool has_switches = !sketch_.to_switches.empty() && scenario_.rack().nvswitches == 0;
    if (!has_switches && sketch_.to_gpus.empty()) return;
    const Cable cable = cable_of(sketch_.bond_kind);
    for (const NodeSketch::Bond& bond : sketch_.to_gpus)
      node_.links.push_back(cable.between(bond.gpu, bond.peer, bond.count));
    if (!has_switches) return;
    const int last = std::ranges::max(sketch_.to_switches, {}, &NodeSketch::Bond::peer).peer;
    for (int i = 0; i <= last; ++i) add(fmt::format("nvswitch{}", i), DeviceKind::nvswitch);
    for (const NodeSketch::Bond& bond : sketch_.to_switches) {
      node_.links.push_back(cable.between(bond.gpu, node_.rank_count + bond.peer, bond.count));
    }
  }

  std::vector<int> add_bridges(std::string_view name, DeviceKind kind) {
    std::vector<int> added;
    for (int bridge = 0; bridge < std::ssize(sketch_.bridges); ++bridge) {
      if (sketch_.is_cpu(bridge) != (kind == DeviceKind::cpu)) continue;
      bridges_[bridge] = add(fmt::format("{}{}", name, added.size()), kind);
      added.push_back(bridge);
    }
    return added;
  }

  void hang(DeviceId device, const Uplink& uplink) {
    Cable cable = cable_of(LinkKind::pcie);
    cable.kind = uplink.kind;
    if (uplink.speed && (uplink.kind != LinkKind::pcie || !import_.given("pcie_speed")))
      cable.bandwidth = *uplink.speed;
    node_.links.push_back(cable.between(device, bridges_[uplink.bridge]));
  }

  void add_nic(const NodeSketch::Nic& nic) {
    const DeviceId device = add(nic.name, DeviceKind::nic);
    if (!nic.on_gpu) return hang(device, nic.uplink);
    node_.links.push_back({device, *nic.on_gpu, yaml::read_rate(figure("nic_speed"))});
  }

  const NodeSketch& sketch_;
  Blueprint& scenario_;
  const Import& import_;
  std::vector<DeviceId> bridges_;
  Topology node_;
};

}  // namespace

Topology graph_of(const NodeSketch& sketch, Blueprint& scenario, const Import& import) {
  return NodeBuilder{sketch, scenario, import}.build();
}

}  // namespace collsim::importing
