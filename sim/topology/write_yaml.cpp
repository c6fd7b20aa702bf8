#include <algorithm>
#include <cctype>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ostream.h>
#include <yaml-cpp/emitter.h>

#include "sim/core/file_version.h"
#include "sim/core/names.h"
#include "sim/core/quantity_text.h"
#include "sim/topology/constants.h"
#include "sim/topology/faults.h"
#include "sim/topology/gpu_figures.h"
#include "sim/topology/kinds.h"
#include "sim/topology/write.h"

namespace collsim {
namespace {

/// Quoted unless every YAML reader would take it for text as it stands.
std::string scalar(const std::string& text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view{"_-./"}.find(letter) != std::string_view::npos;
  };
  const auto is_spelt = [&](std::string_view word) { return same_name(word, text); };
  const auto keywords = {"null", "true", "false", "yes", "no", "on", "off", "y", "n"};
  if (std::isalpha(static_cast<unsigned char>(text[0])) != 0 && std::ranges::all_of(text, is_plain) &&
      std::ranges::none_of(keywords, is_spelt)) {
    return text;
  }
  YAML::Emitter emitter;
  emitter << YAML::DoubleQuoted << text;
  return emitter.c_str();
}

class YamlWriter {
 public:
  YamlWriter(const Topology& topology, std::ostream& out) : topology_{topology}, out_{out} {
    for (DeviceId id = 0; id < std::ssize(topology.devices); ++id) {
      names_.push_back(is_numbered(id) ? std::to_string(id) : scalar(topology.devices[id].name));
    }
  }

  void write() {
    fmt::print(out_, "version: {}\nname: {}\nranks: {}\n", file_version, scalar(topology_.name), topology_.rank_count);
    write_devices();
    if (!topology_.links.empty()) out_ << "links:\n";
    for (const Link& link : topology_.links) write_link(link);
    if (!topology_.striped.empty()) out_ << "striped:\n";
    for (const std::vector<DeviceId>& group : topology_.striped) write_group(group);
    if (!topology_.addresses.empty()) fmt::print(out_, "addresses: [{}]\n", fmt::join(topology_.addresses, ", "));
    write_faults(specs_of(topology_));
    write_cost(topology_.cost);
    fmt::print(out_, "routing: {}\n", name_of(routings, topology_.routing));
    if (topology_.gpu_memory) fmt::print(out_, "gpu_memory: {}\n", exact_text(*topology_.gpu_memory));
    write_hardware(topology_.hardware);
    write_library_keys();
  }

 private:
  void write_faults(const FaultSpecs& specs) {
    const auto write_list = [&](std::string_view key, std::vector<std::string> items) {
      std::ranges::transform(items, items.begin(), scalar);
      if (!items.empty()) fmt::print(out_, "{}: [{}]\n", key, fmt::join(items, ", "));
    };
    write_list("cut", specs.cut);
    write_list("degrade", specs.degrade);
    write_list("late", specs.late);
    write_list("slow", specs.slow);
  }

  void write_hardware(const Hardware& hardware) {
    if (const auto tenths = hardware.compute_capability)
      fmt::print(out_, "compute_capability: {:.1f}\n", *tenths / 10.0);
    if (const auto vendor = hardware.cpu_vendor) fmt::print(out_, "cpu_vendor: {}\n", name_of(cpu_vendors, *vendor));
    if (const auto count = hardware.pcie_switches_per_cpu) fmt::print(out_, "pcie_switches_per_cpu: {}\n", *count);
  }

  void write_library_keys() {
    if (topology_.library != LibraryName::ideal)
      fmt::print(out_, "library: {}\n", name_of(library_names, topology_.library));
    if (!topology_.constants.empty()) out_ << "constants:\n";
    for (const auto& [name, constant] : topology_.constants)
      fmt::print(out_, "  {}: {}\n", name, constant_text(constant_named(name), constant.value));
    if (!topology_.gpu.empty()) out_ << "gpu:\n";
    for (const auto& [name, figure] : topology_.gpu)
      fmt::print(out_, "  {}: {}\n", name, constant_text(gpu_figure_named(name), figure.value));
    if (!topology_.likely.empty()) out_ << "likely:\n";
    for (const LikelyRange& range : topology_.likely) fmt::print(out_, "  - {}\n", yaml_of(range));
  }

  bool is_numbered(DeviceId id) const {
    return id < topology_.rank_count && topology_.devices[id].name == std::to_string(id);
  }

  /// Whether `ranks` or `switches` says all there is to say about a device.
  bool is_bare(DeviceId id) const {
    const Device& device = topology_.devices[id];
    return !device.node && !device.cut && !device.reduces &&
           (is_numbered(id) || device.kind == DeviceKind::network_switch);
  }

  /// `switches` load after `devices`, so only the last devices can go there without changing their order.
  void write_devices() {
    auto first_switch = static_cast<DeviceId>(topology_.devices.size());
    while (first_switch > topology_.rank_count && is_bare(first_switch - 1)) --first_switch;
    std::string_view heading = "devices:\n";
    for (DeviceId id = 0; id < first_switch; ++id) {
      if (id < topology_.rank_count && is_bare(id)) continue;
      out_ << std::exchange(heading, "");
      write_device(id);
    }
    const auto switches = std::span{names_}.subspan(first_switch);
    if (!switches.empty()) fmt::print(out_, "switches: [{}]\n", fmt::join(switches, ", "));
  }

  void write_device(DeviceId id) {
    const Device& device = topology_.devices[id];
    fmt::print(out_, "  - {{name: {}", names_[id]);
    if (id < topology_.rank_count) {
      fmt::print(out_, ", rank: {}", id);
    } else {
      fmt::print(out_, ", kind: {}", name_of(device_kinds, device.kind));
    }
    if (device.node) fmt::print(out_, ", node: {}", *device.node);
    if (device.reduces) out_ << ", reduces: true";
    out_ << (device.cut ? ", cut: true}\n" : "}\n");
  }

  void write_link(const Link& link) {
    fmt::print(out_, "  - {{between: [{}, {}], bandwidth: {}, latency: {}", names_[link.a], names_[link.b],
               exact_text(link.bandwidth), exact_text(link.latency));
    if (link.count != 1) fmt::print(out_, ", count: {}", link.count);
    if (link.kind != LinkKind::plain) fmt::print(out_, ", kind: {}", name_of(link_kinds, link.kind));
    if (link.health != 1) fmt::print(out_, ", health: {}", link.health);
    out_ << (link.cut ? ", cut: true}\n" : "}\n");
  }

  void write_group(const std::vector<DeviceId>& group) {
    std::vector<std::string_view> members;
    members.reserve(group.size());
    for (const DeviceId member : group) members.emplace_back(names_[member]);
    fmt::print(out_, "  - [{}]\n", fmt::join(members, ", "));
  }

  void write_cost(const MachineCost& cost) {
    if (cost == MachineCost{}) return;
    fmt::print(out_, "cost: {{alpha: {}", exact_text(cost.alpha));
    if (cost.reduce_rate != Bandwidth::infinite()) fmt::print(out_, ", reduce_rate: {}", exact_text(cost.reduce_rate));
    out_ << "}\n";
  }

  const Topology& topology_;
  std::ostream& out_;
  std::vector<std::string> names_;  ///< By device, as YAML.
};

}  // namespace

std::string yaml_of(const LikelyRange& range) {
  return fmt::format("{{span: {}, from: {}, most_ranks: {}, low: {}, high: {}}}", name_of(spans, range.span),
                     exact_text(range.from), range.most_ranks, range.low, range.high);
}

void write_yaml(const Topology& topology, std::ostream& out) { YamlWriter{topology, out}.write(); }

}  // namespace collsim
