#include "sim/algorithms/planning/blocks.h"

#include <unordered_map>
#include <vector>

#include "sim/routing/groups.h"
#include "sim/routing/neighbourhoods.h"

namespace collsim {
namespace {

/// Reorders `group`, no more than it must, so that the ranks under any one switch are together: those of a node, of a
/// leaf, of a pod.
std::vector<Rank> in_order_of_closeness(const Network& network, std::span<const Rank> group) {
  // Gathering the sets of each height in turn leaves those of every lower height in one piece.
  Lists<Rank> sets = joined_sets(network, group, Scope::all, [](DeviceId /*device*/) { return std::nullopt; });
  std::vector<Rank> order{group.begin(), group.end()};
  for (const std::vector<int>& hubs : network.neighbourhoods().hubs_by_height()) {
    if (sets.size() == 1) return order;
    order = sets.items();
    sets = joined_sets(network, order, Scope::all, [&](DeviceId device) { return hubs[device]; });
  }
  return sets.items();
}

}  // namespace

Blocks find_blocks(const Network& network, std::span<const Rank> group) {
  const Neighbourhoods& neighbourhoods = network.neighbourhoods();
  const std::vector<Rank> order = in_order_of_closeness(network, group);
  Blocks blocks;
  std::unordered_map<int, int> places;
  for (const Rank rank : order) {
    const int block = neighbourhoods.block_of(rank);
    if (places.try_emplace(block, blocks.doors.size()).second) blocks.doors.push_back(neighbourhoods.doors_of(block));
  }
  blocks.ranks = {places.size(), [&](const auto& add) {
                    for (const Rank rank : order) add(places.at(neighbourhoods.block_of(rank)), rank);
                  }};
  return blocks;
}

}  // namespace collsim
