#include "sim/routing/gateways.h"

#include <algorithm>
#include <utility>

#include "sim/routing/groups.h"

namespace collsim {
namespace {

constexpr std::size_t longest_ramp = 8;

DeviceKind kind_of(const ArcGraph& graph, DeviceId device) { return graph.topology().devices[device].kind; }

/// The one arc that goes on from a device, if there is just one.
std::optional<Exit> only_way_on(const ArcGraph& graph, DeviceId at, DeviceId came_from) {
  std::optional<Exit> way;
  for (const Exit& exit : graph.to_forwarders(at)) {
    if (exit.is_in(Scope::scale_up) || exit.to == came_from || kind_of(graph, exit.to) == DeviceKind::cpu) continue;
    if (way) return std::nullopt;
    way = exit;
  }
  // A link straight to a rank elsewhere is another way.
  const bool has_other =
      std::ranges::any_of(graph.to_ranks(at), [](const Exit& exit) { return !exit.is_in(Scope::host); });
  return has_other ? std::nullopt : way;
}

void find_ramp(const ArcGraph& graph, Rank rank, std::vector<ArcId>& ramp) {
  ramp.clear();
  const bool is_in_node = graph.topology().devices[rank].node.has_value();
  for (DeviceId at = rank, came_from = rank; kind_of(graph, at) != DeviceKind::network_switch;) {
    const std::optional<Exit> way = only_way_on(graph, at, came_from);
    // Without nodes there is no telling which ranks hang on the devices of a longer ramp.
    if (!way || ramp.size() == (is_in_node ? longest_ramp : 1)) return ramp.clear();
    ramp.push_back(way->arc);
    came_from = std::exchange(at, way->to);
  }
}

}  // namespace

Gateways::Gateways(const Network& graph, std::span<const std::vector<Rank>> groups)
    : graph_{graph}, domains_(graph.topology().rank_count) {
  const Topology& topology = graph.topology();
  const Lists<Rank> domains = scale_up_domains(graph, groups);
  std::vector<ArcId> ramp;
  ramps_ = {domains_.size(), [&](const auto& add) {
              for (const Rank rank : domains.items()) {
                find_ramp(graph, rank, ramp);
                for (const ArcId arc : ramp) add(rank, arc);
              }
            }};
  for (int domain = 0; domain < domains.size(); ++domain) {
    for (const Rank rank : domains[domain]) domains_[rank] = domain;
  }
  for (Rank rank = 0; rank < topology.rank_count; ++rank)
    nodes_.push_back(topology.devices[rank].node.value_or(-1 - rank));

  for (DeviceId device = 0; graph.has_cpus() && device < graph.device_count(); ++device) {
    if (kind_of(graph, device) == DeviceKind::network_switch) continue;
    for (const auto exits : {graph.to_forwarders(device), graph.to_ranks(device)}) {
      for (const Exit& exit : exits) {
        if (exit.is_in(Scope::fabric)) widest_detour_ = std::max(widest_detour_, graph.arcs()[exit.arc].nominal);
      }
    }
  }
}

std::optional<DeviceId> Gateways::gateway(Rank rank) const {
  return ramp(rank).empty() ? std::nullopt : std::optional{graph_.arcs()[ramp(rank).back()].to};
}

bool Gateways::have_like_ramps(Rank a, Rank b) const {
  return gateway(a) && gateway(a) == gateway(b) && std::ranges::equal(ramp(a), ramp(b), [&](ArcId of_a, ArcId of_b) {
           return graph_.arcs()[of_a].nominal == graph_.arcs()[of_b].nominal &&
                  graph_.arcs()[of_a].latency == graph_.arcs()[of_b].latency;
         });
}

}  // namespace collsim
