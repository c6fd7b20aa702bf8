#include "sim/algorithms/planning/blocks.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "sim/routing/components.h"
#include "sim/routing/groups.h"

namespace collsim {
namespace {

/// Far above the height of any real fabric. It keeps a long chain of switches from costing a pass for each.
constexpr int highest_tier = 16;

/// Each device's hops from the nearest rank.
std::vector<int> tiers_of(const Network& network) {
  std::vector<int> tiers(network.device_count(), highest_tier);
  std::vector<DeviceId> queue(network.topology().rank_count);
  std::iota(queue.begin(), queue.end(), 0);
  std::fill_n(tiers.begin(), queue.size(), 0);
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const int tier = tiers[queue[next]] + 1;
    for (const Exit& exit : network.to_forwarders(queue[next])) {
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

}  // namespace

std::vector<Rank> in_order_of_closeness(const Network& network, std::span<const Rank> group) {
  const std::vector<bool> takes_part = devices_open_to(network, group);
  const std::vector<int> tiers = tiers_of(network);
  const Lists<ArcId> arcs_by_height{2 * highest_tier + 1, [&](const auto& add) {
                                      for (ArcId id = 0; id < std::ssize(network.arcs()); id += 2) {
                                        const Arc& arc = network.arcs()[id];
                                        if (takes_part[arc.from] && takes_part[arc.to])
                                          add(tiers[arc.from] + tiers[arc.to], id);
                                      }
                                    }};

  // Gathering the sets of each height in turn leaves those of every lower height in one piece.
  std::vector<Rank> order{group.begin(), group.end()};
  Components components(network.device_count());
  for (int height = 0; height < arcs_by_height.size(); ++height) {
    if (arcs_by_height[height].empty()) continue;
    for (const ArcId id : arcs_by_height[height]) components.join(network.arcs()[id].from, network.arcs()[id].to);
    const Lists<Rank> sets = components.split(order);
    if (sets.size() == 1) break;
    order = sets.items();
  }
  return order;
}

Blocks find_blocks(const Network& network, std::span<const Rank> group) {
  const Topology& topology = network.topology();
  const std::vector<bool> is_private = private_switches(topology);
  Components components(network.device_count());
  std::vector<bool> leads_out(network.device_count());
  for (const Link& link : topology.links) {
    const DeviceId high = std::max(link.a, link.b);
    if (network.is_rank(high) || is_private[high] || is_in_scope(topology, link, Scope::host))
      components.join(link.a, link.b);
    else
      leads_out[link.a] = leads_out[link.b] = true;
  }

  Blocks blocks{.ranks = components.split(in_order_of_closeness(network, group))};
  constexpr int no_block = -1;
  std::vector<int> block_of_leader(network.device_count(), no_block);
  for (int block = 0; block < blocks.ranks.size(); ++block)
    block_of_leader[components.leader(blocks.ranks[block].front())] = block;
  blocks.doors = {
      static_cast<std::size_t>(blocks.ranks.size()), [&](const auto& add) {
        for (DeviceId device = 0; device < network.device_count(); ++device) {
          if (!leads_out[device]) continue;
          const int block = block_of_leader[components.leader(device)];
          if (block != no_block && (network.is_rank(device) || topology.devices[device].kind == DeviceKind::nic))
            add(block, device);
        }
      }};
  return blocks;
}

}  // namespace collsim
