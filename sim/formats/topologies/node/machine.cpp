#include "sim/formats/topologies/node/machine.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include <fmt/core.h>

#include "sim/core/quantity_text.h"
#include "sim/formats/topologies/node/bonds.h"
#include "sim/formats/topologies/node/graph.h"
#include "sim/formats/topologies/node/nics.h"
#include "sim/topology/kinds.h"
#include "sim/topology/node.h"
#include "sim/topology/size_limits.h"

namespace collsim::importing {
namespace {

void settle_model(NodeSketch& sketch, Import& import) {
  if (const std::optional<Given> given = import.given("gpu")) {
    sketch.model = &gpu_model_named(given->text, given->where);
    sketch.compute_capability.reset();
  }
  const GpuModel& model = *sketch.model;
  if (sketch.model_certainty == NodeSketch::Certainty::unknown)
    import.require("gpu", std::string{model.name}, "the GPU model");
  if (sketch.model_certainty == NodeSketch::Certainty::likely)
    import.assume("gpu", std::string{model.name}, "the GPU model");
  if (const int capability = sketch.compute_capability.value_or(model.compute_capability); capability > 0) {
    import.take_from_file("compute_capability", std::to_string(capability));
  }
  if (!model.memory.empty()) import.take_from_file("gpu_memory", std::string{model.memory});
  if (!model.nvlink_speed.empty()) import.take_from_file("nvlink_speed", std::string{model.nvlink_speed});
  import.findings().machine = model.scenario;
}

std::string default_of(Blueprint& scenario, std::string_view key) { return scenario.parameter(key).value().text(); }

void settle_host(const NodeSketch& sketch, Blueprint& scenario, Import& import) {
  if (sketch.cpu_vendor) {
    import.take_from_file("cpu_vendor", std::string{name_of(cpu_vendors, *sketch.cpu_vendor)});
  } else if (const std::optional<CpuVendor> usual = scenario.blank().hardware.cpu_vendor) {
    import.assume("cpu_vendor", std::string{name_of(cpu_vendors, *usual)}, "the CPU's maker");
  }
  if (sketch.socket_speed) {
    import.take_from_file("socket_speed", exact_text(*sketch.socket_speed));
  } else if (std::ranges::count(sketch.bridges, no_bridge, &Uplink::bridge) > 1) {
    import.assume("socket_speed", default_of(scenario, "socket_speed"), "the speed between CPUs");
  }
  const auto is_unknown = [](const Uplink& uplink) { return uplink.bridge != no_bridge && !uplink.speed; };
  if (std::ranges::any_of(sketch.bridges, is_unknown) ||
      std::ranges::any_of(sketch.gpus, is_unknown, &NodeSketch::Gpu::uplink)) {
    import.assume("pcie_speed", default_of(scenario, "pcie_speed"), "the speed of PCIe links");
  }
}

void settle_network(const NodeSketch& sketch, std::span<const NodeSketch::Nic> used, Network network,
                    Blueprint& scenario, Import& import) {
  if (network == Network::none) return;
  if (used.front().network != LinkKind::tcp && std::ranges::any_of(used, &NodeSketch::Nic::lacks_gpu_direct)) {
    import.findings().assumed.push_back(
        {"GPUDirect RDMA, which the file has off (--env NCCL_NET_GDR_LEVEL=LOC turns it off)"});
  }
  if (network == Network::of_known_speed) return;

  Bandwidth fastest;
  for (const NodeSketch::Nic& nic : used) fastest = std::max(fastest, nic.speed.value_or(Bandwidth::infinite()));
  if (fastest != Bandwidth::infinite()) {
    import.take_from_file("nic_speed", exact_text(fastest));
  } else if (sketch.has_ports_on_gpus) {
    import.assume("nic_speed", default_of(scenario, "nic_speed"), "the speed of the NICs");
  } else {
    import.require("nic_speed", default_of(scenario, "nic_speed"), "the speed of the NICs");
  }
  if (const std::optional<LinkKind> kind = used.front().network) {
    import.take_from_file("fabric", std::string{name_of(link_kinds, *kind)});
  } else {
    import.assume("fabric", default_of(scenario, "fabric"), "the kind of network");
  }
}

/// A link slower than its fellows has trained down, or sits in the wrong slot.
void check_pcie(const NodeSketch& sketch, Import& import) {
  Bandwidth fastest;
  for (const NodeSketch::Gpu& gpu : sketch.gpus) fastest = std::max(fastest, gpu.uplink.speed.value_or(fastest));
  for (const NodeSketch::Gpu& gpu : sketch.gpus) {
    Bandwidth slowest = gpu.uplink.speed.value_or(fastest);
    for (int bridge = gpu.uplink.bridge; bridge != no_bridge; bridge = sketch.bridges[bridge].bridge) {
      slowest = std::min(slowest, sketch.bridges[bridge].speed.value_or(slowest));
    }
    if (slowest == fastest) continue;
    import.remark("GPUs behind a PCIe link that is slow or trained down",
                  fmt::format("{} ({}, not {})", gpu.name, readable(slowest), readable(fastest)));
  }
}

/// The file shows the real PCIe switches, and the scenario's ranges were measured on machines of its own sort.
Topology blank_for(const NodeSketch& sketch, const Blueprint& blueprint, const Blueprint& scenario, Import& import) {
  Topology blank = blueprint.blank();
  blank.name = std::filesystem::path{import.source()}.stem();
  if (!import.given("pcie_switches_per_cpu")) blank.hardware.pcie_switches_per_cpu.reset();
  const bool is_other_gpu = blank.hardware.compute_capability != scenario.blank().hardware.compute_capability;
  if (is_other_gpu) {
    import.findings().assumed.push_back(
        {fmt::format("the costs of {}, as no scenario has this GPU", sketch.model->scenario)});
  }
  if (is_other_gpu || (sketch.to_gpus.empty() && sketch.to_switches.empty())) blank.likely.clear();
  return blank;
}

/// The fabric is built for the fastest NIC.
void give_ports_their_speeds(const Machine& machine, int nodes, Topology& topology) {
  std::vector<std::optional<Bandwidth>> speeds(topology.devices.size());
  for (const Machine::Port& port : machine.ports) {
    for (int copy = 0; copy < nodes; ++copy) speeds[id_in_cluster(machine.node, port.device, copy, nodes)] = port.speed;
  }
  for (Link& link : topology.links) {
    if (topology.devices[link.b].kind == DeviceKind::network_switch)
      link.bandwidth = speeds[link.a].value_or(link.bandwidth);
  }
}

}  // namespace

std::vector<DeviceId> Machine::port_devices() const {
  std::vector<DeviceId> devices(ports.size());
  std::ranges::transform(ports, devices.begin(), &Port::device);
  return devices;
}

Machine make_machine(NodeSketch sketch, Network network, Import& import, std::span<const std::string_view> other_keys) {
  settle_model(sketch, import);
  Blueprint scenario{{std::string{sketch.model->scenario}}};
  const Topology reference = scenario.node();
  settle_bonds(sketch, reference, import);
  check_pcie(sketch, import);
  const int chosen = choose_nics(sketch, network != Network::none, import);
  check_nics(sketch, chosen, import);
  const std::span<const NodeSketch::Nic> used = std::span{sketch.nics}.first(chosen);
  settle_host(sketch, scenario, import);
  settle_network(sketch, used, network, scenario, import);

  std::vector<std::string_view> keys{"gpu", "gpus", "nvlinks"};
  keys.insert(keys.end(), other_keys.begin(), other_keys.end());
  Machine machine{Blueprint{{std::string{sketch.model->scenario}}, import.settings_without({"nics"}), keys}};
  machine.blank = blank_for(sketch, machine.blueprint, scenario, import);
  machine.has_real_names = true;
  machine.node = graph_of(sketch, machine.blueprint, import);
  if (const std::optional<Given> gpus = import.given("gpus_per_node")) {
    const auto count =
        parse_integer(gpus->text, 1, machine.node.rank_count, "the number of GPUs used in a node", gpus->where);
    machine.node = with_first_gpus(machine.node, static_cast<int>(count));
  }
  stripe_nvswitches(machine.node, std::ranges::any_of(reference.devices, &Device::reduces));

  for (const DeviceId port : ports_of(machine.node)) {
    const auto nic = std::ranges::find(used, machine.node.devices[port].name, &NodeSketch::Nic::name);
    if (nic != used.end()) machine.ports.push_back({port, import.given("nic_speed") ? std::nullopt : nic->speed});
  }
  return machine;
}

Topology cluster_of(NodeSketch sketch, Import& import) {
  import.take_from_file("nodes", std::to_string(sketch.hosts));
  std::int64_t nodes = sketch.hosts;
  if (const std::optional<Given> given = import.given("nodes"))
    nodes = parse_integer(given->text, 1, most_ranks, "nodes", given->where);
  const Machine machine =
      make_machine(std::move(sketch), nodes > 1 ? Network::as_fast_as_its_nics : Network::none, import);

  const std::vector<DeviceId> ports = machine.port_devices();
  Topology topology = machine.blank;
  machine.blueprint.add_nodes(machine.node, ports.empty() ? ports_of(machine.node) : ports, topology);
  give_ports_their_speeds(machine, static_cast<int>(nodes), topology);
  return topology;
}

}  // namespace collsim::importing
