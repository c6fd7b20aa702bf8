#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/ostream.h>

#include "sim/core/escaping.h"
#include "sim/core/quantity_text.h"
#include "sim/topology/write.h"

namespace collsim {
namespace {

constexpr std::string_view cut_style = ", style=dashed, color=red";

/// In a label, Graphviz gives meaning to backslashes and to HTML entities.
std::string in_quotes(const std::string& text) {
  std::string result = "\"";
  for (const char letter : on_one_line(text)) {
    switch (letter) {
      case '"': result += "\\\""; break;
      case '\\': result += "\\\\"; break;
      case '&': result += "&amp;"; break;
      default: result += letter;
    }
  }
  return result + '"';
}

void write_device(DeviceId id, const Device& device, std::ostream& out) {
  fmt::print(out, "  d{} [label={}, shape={}{}];\n", id, in_quotes(device.name),
             device.kind == DeviceKind::rank ? "ellipse" : "box", device.cut ? cut_style : "");
}

void write_link(const Link& link, std::ostream& out) {
  std::string label = readable(link.bandwidth);
  std::string_view style;
  if (link.count > 1) label = fmt::format("{} x {}", link.count, label);
  if (link.health != 1) {
    label += fmt::format(" at {:.3g}%", 100 * link.health);
    style = ", color=orange";
  }
  fmt::print(out, "  d{} -- d{} [label={}{}];\n", link.a, link.b, in_quotes(label), link.cut ? cut_style : style);
}

}  // namespace

void write_dot(const Topology& topology, std::ostream& out) {
  std::map<std::optional<int>, std::vector<DeviceId>> devices_by_node;
  for (DeviceId id = 0; id < std::ssize(topology.devices); ++id) {
    devices_by_node[topology.devices[id].node].push_back(id);
  }

  fmt::print(out, "graph {} {{\n  rankdir=BT;\n", in_quotes(topology.name));
  for (const auto& [node, ids] : devices_by_node) {
    if (node) fmt::print(out, "  subgraph cluster_{0} {{ label=\"node{0}\";\n", *node);
    for (const DeviceId id : ids) write_device(id, topology.devices[id], out);
    if (node) out << "  }\n";
  }
  for (const Link& link : topology.links) write_link(link, out);
  out << "}\n";
}

}  // namespace collsim
