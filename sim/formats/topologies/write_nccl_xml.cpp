#include "sim/formats/topologies/write_nccl_xml.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <pugixml.hpp>

#include "sim/core/error.h"
#include "sim/core/escaping.h"
#include "sim/formats/topologies/node/nccl_terms.h"

namespace collsim {
namespace {

using namespace importing;  // NOLINT(google-build-using-namespace): its terms are all that this file speaks.

void set(pugi::xml_node element, const char* attribute, const auto& value) {
  element.append_attribute(attribute) = fmt::format("{}", value).c_str();
}

/// The generation and width nearest to `rate`; of equals, the widest.
void set_link(pugi::xml_node pci, Bandwidth rate) {
  double least_error = std::numeric_limits<double>::infinity();
  std::pair<double, int> best;
  for (const int width : {16, 8, 4, 2, 1}) {
    for (const PcieGeneration& generation : pcie_generations) {
      const double error = std::abs(std::log(generation.lane * width / rate));
      if (error >= least_error) continue;
      least_error = error;
      best = {generation.transfers, width};
    }
  }
  set(pci, "link_speed", fmt::format("{:.1f} GT/s PCIe", best.first));
  set(pci, "link_width", best.second);
}

class NcclWriter {
 public:
  explicit NcclWriter(const Topology& topology) : topology_{topology} {
    for (const Link& link : topology.links) {
      if (link.cut) continue;
      if (is_inside(link.a)) ways_[link.a].push_back({link.b, &link});
      if (is_inside(link.b)) ways_[link.b].push_back({link.a, &link});
    }
  }

  void write(std::ostream& out) {
    pugi::xml_node system = document_.append_child("system");
    set(system, "version", 1);
    int cpus = 0;
    for (DeviceId id = 0; id < std::ssize(topology_.devices); ++id) {
      if (is_inside(id) && kind_of(id) == DeviceKind::cpu) add_cpu(system.append_child("cpu"), id, cpus++);
    }
    int rank = 0;
    for (Rank gpu = 0; gpu < topology_.rank_count; ++gpu) {
      if (is_inside(gpu)) add_gpu(gpu, rank++);
    }
    document_.save(out, "  ", pugi::format_indent | pugi::format_no_declaration);
  }

 private:
  struct Way {
    DeviceId to;
    const Link* link;
  };

  DeviceKind kind_of(DeviceId id) const { return topology_.devices[id].kind; }
  bool is_inside(DeviceId id) const {
    return topology_.devices[id].node == topology_.devices[0].node && !topology_.devices[id].cut;
  }

  /// The ranks come first, so their ids rise with their numbers.
  std::string bus_id(DeviceId id) {
    const int number =
        kind_of(id) == DeviceKind::rank ? id + 1 : others_.try_emplace(id, 0x8000 + others_.size()).first->second;
    return fmt::format("{:04x}:{:02x}:00.0", number >> 8, number & 0xff);
  }

  void add_cpu(pugi::xml_node cpu, DeviceId id, int number) {
    Bandwidth socket = Bandwidth::infinite();
    for (const Way& way : ways_[id]) {
      if (kind_of(way.to) == DeviceKind::cpu) socket = way.link->nominal();
    }
    const CpuKind* best = nullptr;
    for (const CpuKind& kind : cpu_kinds) {
      if (kind.vendor == topology_.hardware.cpu_vendor && (best == nullptr || kind.socket_speed <= socket))
        best = &kind;
    }
    set(cpu, "numaid", number);
    if (best != nullptr) set(cpu, "arch", best->arch);
    if (best != nullptr && !best->vendor_id.empty()) {
      set(cpu, "vendor", best->vendor_id);
      set(cpu, "familyid", best->vendor == CpuVendor::intel ? 6 : 175);
      set(cpu, "modelid", best->model);
    }
    add_children(cpu, id);
  }

  /// Where the topology shows a PCIe switch as several, they become one again.
  void add_children(pugi::xml_node parent, DeviceId id) {
    const std::vector<Way>& ways = ways_[id];
    const auto parts = static_cast<int>(
        std::ranges::count_if(ways, [&](const Way& way) { return kind_of(way.to) == DeviceKind::pcie_switch; }));
    const int real = kind_of(id) == DeviceKind::cpu ? topology_.hardware.pcie_switches_per_cpu.value_or(parts) : parts;
    int part = 0;
    pugi::xml_node last_switch;
    for (const Way& way : ways) {
      const DeviceKind kind = kind_of(way.to);
      if (!is_inside(way.to) || placed_.contains(way.to)) continue;
      if (kind == DeviceKind::rank) add_pci(parent, way, gpu_class);
      if (kind == DeviceKind::nic) add_nic(parent, way);
      if (kind != DeviceKind::pcie_switch) continue;
      if (part++ % ((parts + real - 1) / real) == 0) last_switch = add_pci(parent, way, pcie_switch_class);
      placed_[way.to] = last_switch;
      add_children(last_switch, way.to);
    }
  }

  pugi::xml_node add_pci(pugi::xml_node parent, const Way& way, std::string_view pci_class) {
    pugi::xml_node pci = parent.append_child("pci");
    set(pci, "busid", bus_id(way.to));
    set(pci, "class", pci_class);
    set_link(pci, way.link->nominal());
    return placed_[way.to] = pci;
  }

  /// A lone node has no cables, and so its NICs have no speed.
  void add_nic(pugi::xml_node parent, const Way& to_nic) {
    Bandwidth speed;
    LinkKind network = LinkKind::infiniband;
    for (const Way& way : ways_[to_nic.to]) {
      if (is_inside(way.to) && kind_of(way.to) != DeviceKind::network_switch) continue;
      speed += way.link->nominal();
      network = way.link->kind;
    }
    pugi::xml_node pci = add_pci(parent, to_nic, network == LinkKind::infiniband ? infiniband_class : ethernet_class);
    if (network == LinkKind::efa) set(pci, "vendor", amazon_vendor);
    std::string name = topology_.devices[to_nic.to].name;
    name.erase(0, name.rfind('/') + 1);
    if (name.starts_with("nic")) name.replace(0, 3, "mlx5_");
    const pugi::xml_node net = pci.append_child("nic").append_child("net");
    set(net, "name", on_one_line(name));
    set(net, "dev", nics_++);
    if (speed > Bandwidth{}) set(net, "speed", std::llround(speed / megabit_per_second));
    set(net, "port", network == LinkKind::tcp ? 0 : 1);
    set(net, "gdr", network == LinkKind::tcp ? 0 : 1);
  }

  void add_gpu(Rank id, int rank) {
    const bool has_hccs =
        std::ranges::any_of(ways_[id], [](const Way& way) { return way.link->kind == LinkKind::hccs; });
    if (!placed_.contains(id) || has_hccs) {
      throw InputError{fmt::format("NCCL's XML can't describe '{}': rank {} {}", topology_.name, id,
                                   has_hccs ? "has HCCS links" : "is not in a PCIe tree under a CPU")};
    }
    pugi::xml_node gpu = placed_[id].append_child("gpu");
    set(gpu, "dev", rank);
    if (const std::optional<int> sm = topology_.hardware.compute_capability) set(gpu, "sm", *sm);
    set(gpu, "rank", rank);
    set(gpu, "gdr", 1);
    for (const Way& way : ways_[id]) {
      if (way.link->kind != LinkKind::nvlink && way.link->kind != LinkKind::xgmi) continue;
      const pugi::xml_node link = gpu.append_child(way.link->kind == LinkKind::xgmi ? "xgmi" : "nvlink");
      set(link, "target", bus_id(way.to));
      set(link, "count", way.link->count);
      set(link, "tclass", kind_of(way.to) == DeviceKind::rank ? gpu_class : nvswitch_class);
    }
  }

  const Topology& topology_;
  std::map<DeviceId, std::vector<Way>> ways_;
  std::map<DeviceId, pugi::xml_node> placed_;
  std::map<DeviceId, int> others_;  ///< The numbers behind the bus ids of all but GPUs.
  int nics_ = 0;
  pugi::xml_document document_;
};

}  // namespace

void write_nccl_xml(const Topology& topology, std::ostream& out) { NcclWriter{topology}.write(out); }

}  // namespace collsim
