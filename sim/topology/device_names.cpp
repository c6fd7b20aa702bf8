#include "sim/topology/device_names.h"

#include <algorithm>
#include <charconv>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "sim/core/names.h"

namespace collsim {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::size_t most_families_listed = 24;

/// "node3/gpu0" is of the family "node/gpu".
std::string family_of(std::string name) {
  std::erase_if(name, [](char letter) { return digits.find(letter) != std::string_view::npos; });
  return name;
}

/// Such as "0 to 15, node0/gpu0 to node1/gpu7, leaf0 to leaf7, hub", for the first `count` devices.
std::string choices_among(const Topology& topology, DeviceId count) {
  struct Family {
    std::string_view first;
    std::string_view last;
  };
  const std::string last_rank = std::to_string(topology.rank_count - 1);
  std::vector<Family> families{{"0", last_rank}};
  std::unordered_map<std::string, std::size_t> places;
  for (DeviceId id = 0; id < count; ++id) {
    const std::string& name = topology.devices[id].name;
    std::string family = family_of(name);
    if (family.empty()) continue;
    const auto [place, is_new] = places.try_emplace(std::move(family), families.size());
    if (is_new) families.push_back({name});
    families[place->second].last = name;
  }

  std::vector<std::string> ranges;
  for (const auto& [first, last] : std::span{families}.first(std::min(families.size(), most_families_listed))) {
    ranges.push_back(first == last ? std::string{first} : fmt::format("{} to {}", first, last));
  }
  return fmt::format("{}{}", fmt::join(ranges, ", "), ranges.size() < families.size() ? " and more" : "");
}

}  // namespace

/// FNV-1a, blind to the differences that `same_name` ignores.
std::size_t DeviceNames::Hash::operator()(std::string_view name) const {
  constexpr unsigned char lower_case_bit = 0x20;
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char letter : name) {
    if (letter != '_' && letter != '-' && letter != ' ') hash = (hash ^ (letter | lower_case_bit)) * 0x100000001b3;
  }
  return hash;
}

bool DeviceNames::Equal::operator()(std::string_view a, std::string_view b) const { return a == b || same_name(a, b); }

DeviceNames::DeviceNames(const Topology& topology) : topology_{&topology} {
  ids_.reserve(topology.devices.size());
  for (DeviceId id = 0; id < std::ssize(topology.devices); ++id) {
    ids_.emplace(topology.devices[id].name, id);
    if (topology.devices[id].node.value_or(0) != 0) one_node_ = false;
  }
}

std::optional<DeviceId> DeviceNames::find(std::string_view name) const {
  Rank number = 0;
  const auto [rest, error] = std::from_chars(name.begin(), name.end(), number);
  if (error == std::errc{} && rest == name.end() && number >= 0 && number < topology_->rank_count) return number;
  if (const std::optional<DeviceId> id = find_in_node(name)) return id;

  constexpr std::string_view driver_name = "mlx5_";
  const std::size_t start = name.rfind('/') + 1;  // 0 if there is no slash
  if (!same_name(name.substr(start, driver_name.size()), driver_name)) return std::nullopt;
  return find_in_node(std::string{name}.replace(start, driver_name.size(), "nic"));
}

std::optional<DeviceId> DeviceNames::find_in_node(std::string_view name) const {
  auto found = ids_.find(name);
  if (found == ids_.end() && one_node_) found = ids_.find(fmt::format("node0/{}", name));
  return found == ids_.end() ? std::nullopt : std::optional{found->second};
}

DeviceId DeviceNames::device(std::string_view name, const Location& where) const {
  if (const std::optional<DeviceId> id = find(name)) return *id;
  throw InputError{where, fmt::format("unknown device '{}'; choose one of: {}", name,
                                      choices_among(*topology_, std::ssize(topology_->devices)))};
}

Rank DeviceNames::rank(std::string_view name, const Location& where) const {
  const std::optional<DeviceId> id = find(name);
  if (id && *id < topology_->rank_count) return *id;
  const std::string cause = id ? fmt::format("'{}' is not a rank", name) : fmt::format("unknown rank '{}'", name);
  throw InputError{where,
                   fmt::format("{}; choose one of: {}", cause, choices_among(*topology_, topology_->rank_count))};
}

}  // namespace collsim
