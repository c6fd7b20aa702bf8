#include "sim/formats/topologies/node/nccl_xml.h"

#include <algorithm>
#include <charconv>
#include <limits>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "sim/core/names.h"
#include "sim/formats/text.h"
#include "sim/formats/topologies/node/nccl_terms.h"
#include "sim/formats/xml.h"
#include "sim/topology/size_limits.h"

namespace collsim::importing {
namespace {

constexpr int largest_number = std::numeric_limits<int>::max();

std::string_view value_of(pugi::xml_node element, const char* attribute) {
  return element.attribute(attribute).value();
}

std::string bus_id(pugi::xml_node element, const char* attribute = "busid") {
  return boost::algorithm::to_lower_copy(std::string{value_of(element, attribute)});
}

bool is_gpu_class(std::string_view pci_class) { return pci_class.starts_with("0x03") || pci_class == amd_gpu_class; }

class NcclReader {
 public:
  NcclReader(std::string_view text, Import& import) : file_{text, import.source()}, import_{import} {}

  NodeSketch read() && {
    const pugi::xml_node system = file_.root("system", "an NCCL topology");
    read_cpus(system);
    if (gpus_.empty()) take_gpus_from_template(system);
    if (node_.nics.empty()) take_nics_from_template();
    add_gpus();
    identify_gpu(gpus_.front().pci);
    if (value_of(gpus_.front().pci.child("gpu"), "gdr") == "0") {
      for (NodeSketch::Nic& nic : node_.nics) nic.lacks_gpu_direct = true;
    }
    for (int gpu = 0; gpu < std::ssize(gpus_); ++gpu) read_bonds(gpu);
    for (const auto& [ends, count] : counts_) node_.to_gpus.push_back({ends.first, ends.second, count});
    if (hides_peers_ && node_.to_gpus.empty() && node_.to_switches.empty()) node_.bonds = NodeSketch::Bonds::unknown;
    return std::move(node_);
  }

 private:
  struct PciDevice {
    pugi::xml_node pci;
    Uplink uplink;
  };

  /// A dump from an NVLink domain of several hosts has them all. The first stands for each.
  void read_cpus(pugi::xml_node system) {
    std::set<std::string_view> hosts;
    for (const pugi::xml_node cpu : system.children("cpu")) {
      hosts.insert(value_of(cpu, "host_hash"));
      if (value_of(cpu, "host_hash") != value_of(system.child("cpu"), "host_hash")) continue;
      identify_cpu(cpu);
      read_children(cpu, node_.add_bridge({}));
    }
    node_.hosts = static_cast<int>(hosts.size());
    if (hosts.size() > 1)
      import_.findings().assumed.push_back({fmt::format("that its {} hosts are all like the first", hosts.size())});
  }

  void identify_cpu(pugi::xml_node cpu) {
    const std::int64_t model = file_.optional_integer(cpu, "modelid", -1, largest_number).value_or(0);
    for (const CpuKind& kind : cpu_kinds) {
      const bool matches =
          kind.vendor_id.empty() ? kind.arch == value_of(cpu, "arch") : kind.vendor_id == value_of(cpu, "vendor");
      if (!matches || model < kind.model) continue;
      node_.cpu_vendor = kind.vendor;
      node_.socket_speed = kind.socket_speed;
    }
  }

  /// None where a hypervisor hides it.
  std::optional<Bandwidth> link_speed(pugi::xml_node pci) const {
    const std::string_view text = value_of(pci, "link_speed");
    double transfers = 0;
    std::from_chars(text.begin(), text.end(), transfers);
    const auto* generation = std::ranges::find(pcie_generations, transfers, &PcieGeneration::transfers);
    if (generation == pcie_generations.end()) return std::nullopt;
    const std::int64_t width = file_.optional_integer(pci, "link_width", 0, 255).value_or(0);
    return generation->lane * static_cast<double>(width == 0 || width > 32 ? 16 : width);
  }

  void read_children(pugi::xml_node parent, int bridge) {
    if (std::max({node_.bridges.size(), gpus_.size(), leaves_.size(), node_.nics.size()}) > most_devices_in_node) {
      throw InputError{file_.where(parent),
                       fmt::format("the node has more devices of one kind than the limit of {}", most_devices_in_node)};
    }
    for (const pugi::xml_node pci : parent.children("pci")) {
      Uplink uplink{bridge, link_speed(pci)};
      const auto nets = pci.child("nic").children("net");
      // The ports of a card share its link, as if behind a switch.
      if (!pci.child("pci").empty() || std::distance(nets.begin(), nets.end()) > 1 ||
          value_of(pci, "class").starts_with("0x0604")) {
        uplink.bridge = add_switch(pci, uplink);
      } else if (pci.child("gpu").empty() && pci.child("nic").empty()) {
        leaves_.push_back({pci, uplink});
      }
      if (!pci.child("gpu").empty()) gpus_.push_back({pci, uplink});
      read_nics(pci, uplink);
      read_children(pci, uplink.bridge);
    }
    if (std::string_view{parent.name()} == "cpu") read_nics(parent, {bridge});
  }

  /// A switch that shows as two has a `pcilink` between them. The second half then hangs on the first.
  int add_switch(pugi::xml_node pci, Uplink uplink) {
    const auto other_half = bridge_at_.find(bus_id(pci.child("pcilink"), "target"));
    if (!pci.child("pcilink").empty() && other_half != bridge_at_.end()) uplink.bridge = other_half->second;
    return bridge_at_[bus_id(pci)] = node_.add_bridge(uplink);
  }

  static std::optional<LinkKind> network_of(pugi::xml_node pci, pugi::xml_node net) {
    const bool has_rdma = value_of(net, "gdr") == "1" || value_of(net, "port") != "0";
    const bool is_efa = value_of(pci, "vendor") == amazon_vendor;
    if (!has_rdma) return LinkKind::tcp;
    if (is_efa) return LinkKind::efa;
    if (value_of(pci, "class").starts_with("0x0207")) return LinkKind::infiniband;
    return value_of(pci, "class").starts_with("0x0200") ? std::optional{LinkKind::roce} : std::nullopt;
  }

  void read_nics(pugi::xml_node parent, const Uplink& uplink) {
    for (const pugi::xml_node nic : parent.children("nic")) {
      for (const pugi::xml_node net : nic.children("net")) {
        std::string name = nic_name(value_of(net, "name"));
        if (name.empty()) name = fmt::format("net{}", value_of(net, "dev"));
        if (value_of(net, "net") == "0" || !nets_.insert(name).second) continue;
        const std::int64_t speed = file_.optional_integer(net, "speed", -largest_number, largest_number).value_or(0);
        node_.nics.push_back(
            {.name = names_.enter(name),
             .uplink = uplink,
             .speed = speed > 0 ? std::optional{megabit_per_second * static_cast<double>(speed)} : std::nullopt,
             .network = network_of(parent, net),
             .is_virtual = std::string_view{parent.name()} == "cpu",
             .lacks_gpu_direct = value_of(net, "gdr") == "0"});
      }
    }
  }

  /// The barest templates have no classes either, so the user must say which devices are GPUs.
  void take_gpus_from_template(pugi::xml_node system) {
    node_.bonds = NodeSketch::Bonds::unknown;
    std::vector<std::string> unknown;
    for (const PciDevice& leaf : leaves_) {
      if (is_gpu_class(value_of(leaf.pci, "class"))) gpus_.push_back(leaf);
      if (value_of(leaf.pci, "class").empty()) unknown.push_back(bus_id(leaf.pci));
    }
    if (!gpus_.empty()) return;
    if (unknown.empty())
      throw InputError{file_.where(system), "the topology has no GPU: no <gpu>, and no <pci> of class 0x03"};
    const std::string all = fmt::to_string(fmt::join(unknown, ","));
    import_.require("gpus", all, "which of the PCI devices are GPUs");
    const Given chosen = import_.given("gpus").value_or(Given{all});
    const std::vector<std::string_view> choices{unknown.begin(), unknown.end()};
    for (const std::string_view id : words_of(chosen.text, ", ")) {
      const auto leaf =
          std::ranges::find_if(leaves_, [&](const PciDevice& one) { return same_name(bus_id(one.pci), id); });
      if (leaf == leaves_.end()) refuse_unknown("bus id", id, choices, chosen.where);
      gpus_.push_back(*leaf);
      leaves_.erase(leaf);
    }
    if (gpus_.empty()) refuse_unknown("bus id", chosen.text, choices, chosen.where);
    are_others_nics_ = true;
  }

  void take_nics_from_template() {
    for (const PciDevice& leaf : leaves_) {
      const std::string_view pci_class = value_of(leaf.pci, "class");
      if (!pci_class.starts_with("0x02") && !(are_others_nics_ && pci_class.empty())) continue;
      node_.nics.push_back({.name = fmt::format("nic{}", node_.nics.size()),
                            .uplink = leaf.uplink,
                            .network = network_of(leaf.pci, {})});
    }
  }

  /// In the order of their ranks, or else of their indexes or bus ids. Each is named after its index.
  void add_gpus() {
    if (!are_others_nics_) import_.refuse_settings({"gpus"}, "it shows which devices are GPUs");
    const auto number = [&](const PciDevice& gpu, const char* attribute) {
      return file_.optional_integer(gpu.pci.child("gpu"), attribute, -1, largest_number);
    };
    std::ranges::stable_sort(gpus_, {}, [&](const PciDevice& gpu) {
      return std::tuple{number(gpu, "rank").value_or(0), number(gpu, "dev").value_or(0), bus_id(gpu.pci)};
    });
    for (const PciDevice& gpu : gpus_) {
      const auto index = static_cast<int>(node_.gpus.size());
      gpu_at_[bus_id(gpu.pci)] = index;
      node_.gpus.push_back({names_.enter(fmt::format("gpu{}", number(gpu, "dev").value_or(index))), gpu.uplink});
    }
  }

  void identify_gpu(pugi::xml_node pci) {
    const pugi::xml_node gpu = pci.child("gpu");
    const bool is_amd =
        !gpu.attribute("gcn").empty() || !gpu.child("xgmi").empty() || value_of(pci, "vendor") == "0x1002";
    if (const auto sm = file_.optional_integer(gpu, "sm", -1, largest_number);
        !is_amd && sm && *sm >= 30 && *sm < 200) {
      node_.compute_capability = static_cast<int>(*sm);
    }
    node_.model = gpu_model_with_device(value_of(pci, "device"));
    if (node_.model != nullptr) {
      node_.model_certainty = NodeSketch::Certainty::known;
    } else if (is_amd || node_.compute_capability) {
      node_.model = is_amd ? &gpu_model_named("mi300x") : &gpu_model_like(node_.compute_capability.value_or(0));
      node_.model_certainty = NodeSketch::Certainty::likely;
      if (!gpu.child("xgmi").empty() && value_of(gpu, "gcn") != "gfx942")
        import_.require("xgmi_speed", "50GB/s", "the speed of an xGMI link");
    } else {
      node_.model = &gpu_model_named("a100");
    }
  }

  void read_bonds(int gpu) {
    for (const pugi::xml_node link : gpus_[gpu].pci.child("gpu").children()) {
      const std::string_view name = link.name();
      if (name != "nvlink" && name != "xgmi" && name != "c2c") continue;
      const auto count = static_cast<int>(file_.optional_integer(link, "count", 0, most_cables).value_or(1));
      if (count == 0) continue;
      if (name == "xgmi") node_.bond_kind = LinkKind::xgmi;
      if (name != "c2c") {
        read_bond(gpu, link, count);
      } else if (!shares_switch_with_nic(gpu)) {
        replace_uplink(gpu, Bandwidth{1e6 * static_cast<double>(file_.integer(link, "bw", 1, largest_number))} * count);
      }
    }
  }

  /// The bridge on the way up that hangs on a CPU, or else the CPU itself.
  int topmost_switch(int bridge) const {
    while (!node_.is_cpu(bridge) && !node_.is_cpu(node_.bridges[bridge].bridge)) bridge = node_.bridges[bridge].bridge;
    return bridge;
  }

  /// As on a GB300, whose traffic to the network then goes by PCIe.
  bool shares_switch_with_nic(int gpu) const {
    const int own = topmost_switch(node_.gpus[gpu].uplink.bridge);
    return !node_.is_cpu(own) && std::ranges::any_of(node_.nics, [&](const NodeSketch::Nic& nic) {
      return topmost_switch(nic.uplink.bridge) == own;
    });
  }

  /// A Grace or a POWER CPU has a faster way to its GPUs than the PCIe link that the file also shows.
  void replace_uplink(int gpu, Bandwidth speed) {
    Uplink& uplink = node_.gpus[gpu].uplink;
    while (!node_.is_cpu(uplink.bridge)) uplink.bridge = node_.bridges[uplink.bridge].bridge;
    uplink = {uplink.bridge,
              speed + (uplink.kind == LinkKind::plain ? uplink.speed.value_or(Bandwidth{}) : Bandwidth{}),
              LinkKind::plain};
  }

  void read_bond(int gpu, pugi::xml_node link, int count) {
    constexpr Bandwidth power9_nvlink = 25_GBps;  // Nominal.
    const std::string target = bus_id(link, "target");
    const std::string_view target_class = value_of(link, "tclass");
    const auto peer = gpu_at_.find(target);
    if (target_class == power_cpu_class) return replace_uplink(gpu, power9_nvlink * count);
    if (target_class == nvswitch_class || target.starts_with("fffffff")) {
      node_.to_switches.push_back({gpu, switch_at_.try_emplace(target, switch_at_.size()).first->second, count});
    } else if (peer == gpu_at_.end()) {
      import_.remark("links to devices that the file lacks, left out",
                     fmt::format("{} to {}", node_.gpus[gpu].name, target));
    } else if (peer->second == gpu) {
      import_.remark("links from a GPU to itself, as a virtual machine shows them, left out", node_.gpus[gpu].name);
      hides_peers_ = true;
    } else {
      int& known = counts_.try_emplace(std::minmax(gpu, peer->second), count).first->second;
      known = std::min(known, count);
    }
  }

  XmlFile file_;
  Import& import_;
  NodeSketch node_;
  NameBook names_;
  std::vector<PciDevice> gpus_;
  std::vector<PciDevice> leaves_;  ///< With nothing inside.
  bool are_others_nics_ = false;
  bool hides_peers_ = false;
  std::set<std::string> nets_;
  std::map<std::string, int> gpu_at_;  ///< By bus id.
  std::map<std::string, int> bridge_at_;
  std::map<std::string, int> switch_at_;
  std::map<std::pair<int, int>, int> counts_;  ///< Of the links between two GPUs, which both list them.
};

}  // namespace

NodeSketch read_nccl_xml(std::string_view text, Import& import) {
  // NCCL takes the space in ` />` for an attribute with no name, and dumps that.
  return NcclReader{boost::algorithm::replace_all_copy(std::string{text}, R"(" ="")", R"("    )"), import}.read();
}

}  // namespace collsim::importing
