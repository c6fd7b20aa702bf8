#include "sim/routing/groups.h"

#include <algorithm>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "sim/core/error.h"
#include "sim/routing/components.h"

namespace collsim {
namespace {

Lists<Rank> connected_parts(const ArcGraph& graph, std::span<const Rank> group, Scope scope) {
  const std::vector<bool> passes = devices_open_to(graph, group);
  Components components(graph.device_count());
  for (DeviceId device = 0; device < graph.device_count(); ++device) {
    if (!passes[device]) continue;
    for (const std::span<const Exit> exits : {graph.to_ranks(device), graph.to_forwarders(device)}) {
      for (const Exit& exit : exits) {
        if (device < exit.to && exit.is_in(scope) && passes[exit.to]) components.join(device, exit.to);
      }
    }
  }
  return components.split(group);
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

Lists<Rank> scale_up_domains(const ArcGraph& graph, std::span<const Rank> group) {
  if (graph.has_scale_up_links()) return connected_parts(graph, group, Scope::scale_up);
  return {group.size(), [&](const auto& add) {
            for (int i = 0; i < std::ssize(group); ++i) add(i, group[i]);
          }};
}

void require_connected(const ArcGraph& graph, std::span<const Rank> group) {
  const Lists<Rank> parts = connected_parts(graph, group, Scope::all);
  if (parts.size() < 2) return;

  int largest = 0;
  for (int part = 1; part < parts.size(); ++part) {
    if (parts[part].size() > parts[largest].size()) largest = part;
  }
  const Topology& topology = graph.topology();
  throw InputError{fmt::format(
      "in '{}', {} can't reach {}: no links join them, even through other ranks that take part{}; "
      "add a link, undo a cut, or leave ranks out",
      topology.name, name_ranks(topology, parts[largest == 0 ? 1 : 0]), name_ranks(topology, parts[largest]),
      parts.size() > 2 ? fmt::format(" (the ranks fall into {} separate parts)", parts.size()) : "")};
}

}  // namespace collsim
