#include "sim/routing/groups.h"

#include <algorithm>
#include <numeric>
#include <string>
#include <unordered_map>
#include <vector>

#include <fmt/core.h>

#include "sim/core/error.h"
#include "sim/routing/components.h"
#include "sim/routing/rank_map.h"
#include "sim/routing/width_forest.h"

namespace collsim {
namespace {

Lists<Rank> connected_parts(const Network& network, std::span<const Rank> group, Scope scope) {
  const WidthForest& forest = network.width_forest(scope, false);
  return joined_sets(network, group, scope, [&](DeviceId device) { return forest.root(device); });
}

/// Reads "rank 3 (node0/gpu3)", or "ranks 0, 1, 2, 3 and 12 more".
std::string name_ranks(const Topology& topology, std::span<const Rank> ranks) {
  constexpr std::size_t most_named = 4;
  std::string text = ranks.size() == 1 ? "rank" : "ranks";
  for (std::size_t i = 0; i < std::min(ranks.size(), most_named); ++i) {
    const std::string number = std::to_string(ranks[i]);
    const std::string& name = topology.devices[ranks[i]].name;
    text += fmt::format("{} {}", i == 0 ? "" : ",", name == number ? number : fmt::format("{} ({})", number, name));
  }
  if (ranks.size() > most_named) text += fmt::format(" and {} more", ranks.size() - most_named);
  return text;
}

}  // namespace

std::vector<bool> devices_open_to(const ArcGraph& graph, std::span<const Rank> group) {
  std::vector<bool> is_open(graph.device_count(), true);
  std::fill_n(is_open.begin(), graph.topology().rank_count, false);
  for (const Rank rank : group) is_open[rank] = true;
  return is_open;
}

Lists<Rank> joined_sets(const ArcGraph& graph, std::span<const Rank> group, Scope scope, const HubOf& hub_of) {
  constexpr int absent = -1;
  RankMap<int> place_of(graph.topology().rank_count, group.size(), absent);
  std::vector<int> places(group.size());
  std::iota(places.begin(), places.end(), 0);
  for (const int place : places) place_of.set(group[place], place);

  Components components(group.size());
  std::unordered_map<int, int> first_on_hub;
  for (const int place : places) {
    for (const Exit& exit : graph.to_ranks(group[place])) {
      if (exit.is_in(scope) && place_of[exit.to] > place) components.join(place, place_of[exit.to]);
    }
    for (const Exit& exit : graph.to_forwarders(group[place])) {
      const std::optional<int> hub = exit.is_in(scope) ? hub_of(exit.to) : std::nullopt;
      if (hub) components.join(place, first_on_hub.try_emplace(*hub, place).first->second);
    }
  }
  const Lists<int> sets = components.split(places);
  return {static_cast<std::size_t>(sets.size()), [&](const auto& add) {
            for (int set = 0; set < sets.size(); ++set) {
              for (const int place : sets[set]) add(set, group[place]);
            }
          }};
}

Lists<Rank> scale_up_domains(const Network& network, std::span<const Rank> group) {
  if (network.has_scale_up_links()) return connected_parts(network, group, Scope::scale_up);
  return {group.size(), [&](const auto& add) {
            for (int i = 0; i < std::ssize(group); ++i) add(i, group[i]);
          }};
}

Lists<Rank> scale_up_domains(const Network& network, std::span<const std::vector<Rank>> groups) {
  Lists<Rank> all;
  for (const std::vector<Rank>& group : groups) {
    const Lists<Rank> domains = scale_up_domains(network, group);
    for (int domain = 0; domain < domains.size(); ++domain) all.push_back(domains[domain]);
  }
  return all;
}

void require_connected(const Network& network, std::span<const Rank> group) {
  const Lists<Rank> parts = connected_parts(network, group, Scope::all);
  if (parts.size() < 2) return;

  int largest = 0;
  for (int part = 1; part < parts.size(); ++part) {
    if (parts[part].size() > parts[largest].size()) largest = part;
  }
  const Topology& topology = network.topology();
  throw InputError{fmt::format(
      "in '{}', {} can't reach {}: no links join them, even through other ranks of their group{}; "
      "add a link, undo a cut, or leave ranks out",
      topology.name, name_ranks(topology, parts[largest == 0 ? 1 : 0]), name_ranks(topology, parts[largest]),
      parts.size() > 2 ? fmt::format(" (the ranks fall into {} separate parts)", parts.size()) : "")};
}

}  // namespace collsim
