#include <algorithm>
#include <map>
#include <string_view>
#include <tuple>
#include <unordered_set>

#include <fmt/core.h>

#include "sim/topology/kinds.h"
#include "sim/topology/write.h"

namespace collsim {
namespace {

void count_devices(const Topology& topology, TopologySummary& summary) {
  std::unordered_set<int> nodes;
  for (const Device& device : topology.devices) {
    if (device.cut) {
      summary.cut.push_back(device.name);
      continue;
    }
    if (device.node) nodes.insert(*device.node);
    if (device.reduces) ++summary.reducing_switches;
    switch (device.kind) {
      case DeviceKind::rank: ++summary.ranks; break;
      case DeviceKind::network_switch: ++summary.switches; break;
      case DeviceKind::nvswitch: ++summary.nvswitches; break;
      case DeviceKind::pcie_switch: ++summary.pcie_switches; break;
      case DeviceKind::nic: ++summary.nics; break;
      case DeviceKind::cpu: ++summary.cpus; break;
    }
  }
  summary.nodes = static_cast<int>(nodes.size());
}

void group_links(const Topology& topology, TopologySummary& summary) {
  std::vector<std::string_view> roles(topology.devices.size());
  std::ranges::transform(topology.devices, roles.begin(), role_of);
  std::map<std::tuple<double, double, LinkKind, std::string_view, std::string_view>, std::size_t> places;
  for (const Link& link : topology.links) {
    if (link.cut) continue;
    const auto [low, high] = std::minmax(roles[link.a], roles[link.b]);
    const auto [place, is_new] =
        places.try_emplace({link.bandwidth.value(), link.latency.value(), link.kind, low, high}, places.size());
    if (is_new) {
      const std::string tier = fmt::format("{} - {}", roles[link.a], roles[link.b]);
      summary.link_groups.push_back({tier, link.kind, 0, link.bandwidth, link.latency});
    }
    summary.link_groups[place->second].count += link.count;
    summary.links += link.count;
  }
}

void list_faulty_links(const Topology& topology, TopologySummary& summary) {
  for (const Link& link : topology.links) {
    const Device& a = topology.devices[link.a];
    const Device& b = topology.devices[link.b];
    if ((!link.cut && link.health == 1) || a.cut || b.cut) continue;
    const std::string name = fmt::format("{}:{}", a.name, b.name);
    if (link.cut) {
      summary.cut.push_back(name);
    } else {
      summary.degraded.push_back({name, link.health});
    }
  }
}

}  // namespace

std::string_view role_of(const Device& device) {
  constexpr std::string_view digits = "0123456789";
  std::string_view name = device.name;
  name.remove_prefix(name.rfind('/') + 1);
  const std::string_view stem = name.substr(0, name.find_last_not_of(digits) + 1);
  const std::string_view role = stem.substr(0, stem.find_last_not_of("-_. ") + 1);
  const bool is_serial_number = role.find_first_of(digits) != role.find_last_of(digits);
  return stem == name || role.empty() || is_serial_number ? name_of(device_kinds, device.kind) : role;
}

TopologySummary summarise(const Topology& topology) {
  TopologySummary summary{.name = topology.name, .other_faults = specs_of(topology)};
  count_devices(topology, summary);
  group_links(topology, summary);
  list_faulty_links(topology, summary);
  return summary;
}

}  // namespace collsim
