#include "sim/algorithms/ring_algorithms.h"

#include <algorithm>

#include "sim/algorithms/patterns/ring.h"
#include "sim/algorithms/patterns/tree.h"
#include "sim/algorithms/planning/blocks.h"
#include "sim/algorithms/planning/ports.h"
#include "sim/algorithms/planning/rings.h"
#include "sim/cost/demand.h"

namespace collsim {
namespace {

constexpr int most_rings = 32;
constexpr int ring_counts_tried = 4;

/// Each ring starts at the root.
std::vector<Channel> rings_for(const Job& job, int count) {
  if (job.keeps_order) return std::vector(count, Channel{job.from_root()});
  std::vector<Channel> rings = plan_rings(job.network, job.group, count);
  for (Channel& ring : rings) {
    const auto root = std::ranges::find(ring.ranks, job.group[job.root]) - ring.ranks.begin();
    std::rotate(ring.ranks.begin(), ring.ranks.begin() + root, ring.ranks.end());
    if (!ring.nics.empty()) std::rotate(ring.nics.begin(), ring.nics.begin() + root, ring.nics.end());
  }
  return rings;
}

int fewest_doors(const Blocks& blocks) {
  std::size_t fewest = most_rings;
  for (int block = 0; block < blocks.doors.size(); ++block) fewest = std::min(fewest, blocks.doors[block].size());
  return std::max(static_cast<int>(fewest), 1);
}

int fewest_working_doors(const Job& job, const Blocks& blocks) {
  PortFinder finder{job.network, job.group};
  std::size_t fewest = most_rings;
  for (int block = 0; block < blocks.doors.size(); ++block)
    fewest = std::min(fewest, finder.ports_among(blocks.doors[block]).size());
  return std::max(static_cast<int>(fewest), 1);
}

/// The cables that go straight to other ranks of the group, at the rank that has fewest.
int fewest_direct_cables(const Job& job) {
  std::vector<bool> in_group(job.network.topology().rank_count);
  for (const Rank rank : job.group) in_group[rank] = true;
  int fewest = most_rings;
  for (const Rank rank : job.group) {
    int cables = 0;
    for (const Exit& exit : job.network.to_ranks(rank)) {
      if (in_group[exit.to]) cables += job.network.topology().links[job.network.links_of(exit.arc).front()].count;
    }
    fewest = std::min(fewest, cables);
  }
  return std::max(fewest, 1);
}

}  // namespace

Plan on_rings(const Job& job, const Pattern& pattern) { return on_channels(pattern, rings_for(job, job.channels)); }

Plan multi_ring_all_reduce(const Job& job) {
  const auto plan_with = [&](int rings) {
    return on_channels(ring_all_reduce(job.size()), rings_for(job, rings * job.channels));
  };
  if (job.keeps_order) return plan_with(1);
  const Blocks blocks = find_blocks(job.network, job.group);
  const bool goes_by_doors = blocks.ranks.size() > 1 && fewest_doors(blocks) > 1;
  if (goes_by_doors && !job.network.has_faults()) return plan_with(fewest_doors(blocks));

  // These are only upper limits, and rings that overlap do worse than fewer that don't.
  const int most = goes_by_doors ? fewest_working_doors(job, blocks) : fewest_direct_cables(job);
  Plan best;
  Duration least_load = Duration::infinite();
  for (int rings = std::max(most - ring_counts_tried + 1, 1); rings <= most; ++rings) {
    Plan plan = plan_with(rings);
    const Duration load = most == 1 ? Duration{} : demand_of(job.network, plan.per_byte).busiest;
    if (load >= least_load * (1 - 1e-9)) continue;
    best = std::move(plan);
    least_load = load;
  }
  return best;
}

Plan chain_broadcast(const Job& job) {
  return in_chunks(on_rings(job, tree_broadcast(chain(job.size()))), job.size() - 1);
}

Plan chain_reduce(const Job& job) {
  // The sums flow towards member 0, so each ring is turned round to keep them on the links that it was planned for.
  std::vector<Channel> rings = rings_for(job, job.channels);
  for (Channel& ring : rings) {
    std::reverse(ring.ranks.begin() + 1, ring.ranks.end());
    if (!ring.nics.empty()) std::reverse(ring.nics.begin() + 1, ring.nics.end());
  }
  return in_chunks(on_channels(tree_reduce(chain(job.size())), std::move(rings)), job.size() - 1);
}

}  // namespace collsim
