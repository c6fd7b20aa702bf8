#include "sim/routing/neighbourhoods.h"

#include <algorithm>
#include <numeric>

#include "sim/routing/components.h"

namespace collsim {
namespace {

/// Far above the height of any real fabric. It keeps a long chain of switches from costing a pass for each.
constexpr int highest_tier = 16;

/// Each device's hops from the nearest rank.
std::vector<int> tiers_of(const ArcGraph& graph) {
  std::vector<int> tiers(graph.device_count(), highest_tier);
  std::vector<DeviceId> queue(graph.topology().rank_count);
  std::iota(queue.begin(), queue.end(), 0);
  std::fill_n(tiers.begin(), queue.size(), 0);
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const int tier = tiers[queue[next]] + 1;
    for (const Exit& exit : graph.to_forwarders(queue[next])) {
      if (tiers[exit.to] <= tier) continue;
      tiers[exit.to] = tier;
      queue.push_back(exit.to);
    }
  }
  return tiers;
}

/// Marks the switches that have only ranks on them, each of which also has a narrower link. That is how a node's own
/// switch looks in a file that gives no kinds.
std::vector<bool> private_switches(const Topology& topology) {
  std::vector<Bandwidth> narrowest(topology.devices.size(), Bandwidth::infinite());
  for (const Link& link : topology.links) {
    for (const DeviceId end : {link.a, link.b}) narrowest[end] = std::min(narrowest[end], link.nominal());
  }
  std::vector<bool> is_private(topology.devices.size(), true);
  std::fill_n(is_private.begin(), topology.rank_count, false);
  for (const Link& link : topology.links) {
    const auto [low, high] = std::minmax(link.a, link.b);
    if (low >= topology.rank_count || link.nominal() == narrowest[low]) is_private[low] = is_private[high] = false;
  }
  return is_private;
}

std::vector<int> leaders_of(Components& components, int count) {
  std::vector<int> leaders(count);
  for (DeviceId device = 0; device < count; ++device) leaders[device] = components.leader(device);
  return leaders;
}

}  // namespace

Neighbourhoods::Neighbourhoods(const ArcGraph& graph) {
  find_hubs(graph);
  find_blocks(graph);
}

void Neighbourhoods::find_hubs(const ArcGraph& graph) {
  const std::vector<int> tiers = tiers_of(graph);
  const Lists<ArcId> arcs_by_height{2 * highest_tier + 1, [&](const auto& add) {
                                      for (ArcId id = 0; id < std::ssize(graph.arcs()); id += 2) {
                                        const Arc& arc = graph.arcs()[id];
                                        if (!graph.is_rank(arc.from) && !graph.is_rank(arc.to))
                                          add(tiers[arc.from] + tiers[arc.to], id);
                                      }
                                    }};
  Components components(graph.device_count());
  for (int height = 0; height < arcs_by_height.size(); ++height) {
    if (height > 0 && arcs_by_height[height].empty()) continue;
    for (const ArcId id : arcs_by_height[height]) components.join(graph.arcs()[id].from, graph.arcs()[id].to);
    hubs_by_height_.push_back(leaders_of(components, graph.device_count()));
  }
}

void Neighbourhoods::find_blocks(const ArcGraph& graph) {
  const Topology& topology = graph.topology();
  const std::vector<bool> is_private = private_switches(topology);
  Components components(graph.device_count());
  std::vector<bool> leads_out(graph.device_count());
  for (const Link& link : topology.links) {
    const DeviceId high = std::max(link.a, link.b);
    if (graph.is_rank(high) || is_private[high] || is_in_scope(topology, link, Scope::host))
      components.join(link.a, link.b);
    else
      leads_out[link.a] = leads_out[link.b] = true;
  }
  blocks_ = leaders_of(components, graph.device_count());
  doors_ = {blocks_.size(), [&](const auto& add) {
              for (DeviceId device = 0; device < graph.device_count(); ++device) {
                if (leads_out[device] && (graph.is_rank(device) || topology.devices[device].kind == DeviceKind::nic))
                  add(blocks_[device], device);
              }
            }};
}

}  // namespace collsim
