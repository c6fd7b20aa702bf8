// Questions that the tests ask of a topology.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "sim/topology/device_names.h"
#include "sim/topology/load.h"

namespace collsim {

inline Topology scenario(const std::string& name, const std::vector<Setting>& settings = {}) {
  return load_topology(name, settings);
}

inline Topology from_yaml(std::string_view text, const std::vector<Setting>& settings = {}) {
  return parse_topology(text, "t.yaml", settings);
}

inline int count_named(const Topology& topology, std::string_view prefix) {
  return std::ranges::count_if(topology.devices, [&](const Device& device) { return device.name.starts_with(prefix); });
}

/// In the order of their links.
inline std::vector<std::string> neighbours(const Topology& topology, std::string_view name) {
  const DeviceId id = DeviceNames{topology}.device(name, {});
  std::vector<std::string> names;
  for (const Link& link : topology.links) {
    if (link.a == id || link.b == id) names.push_back(topology.devices[link.a == id ? link.b : link.a].name);
  }
  return names;
}

inline Link link_between(const Topology& topology, std::string_view from, std::string_view to) {
  const DeviceNames names{topology};
  const DeviceId a = names.device(from, {});
  const DeviceId b = names.device(to, {});
  for (const Link& link : topology.links) {
    if (std::minmax(link.a, link.b) == std::minmax(a, b)) return link;
  }
  throw std::logic_error{"no such link"};
}

}  // namespace collsim
