#include "sim/synthesis/tree.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace collsim::synthesis {

int height_of(const Forest& forest) {
  int height = 0;
  for (const Piece& piece : forest.pieces) height = std::max(height, std::ranges::max(piece.tree.depth));
  return height;
}

Tree tree_of(const Hops& branches, int root, std::vector<HopId> branch_to) {
  Tree tree{root, std::move(branch_to), std::vector<int>(branches.members())};
  std::vector<int> climbed;
  for (int member = 0; member < branches.members(); ++member) {
    int at = member;
    for (; at != root && tree.depth[at] == 0; at = branches[tree.branch_to[at]].from) climbed.push_back(at);
    for (int depth = tree.depth[at]; !climbed.empty(); climbed.pop_back()) tree.depth[climbed.back()] = ++depth;
  }
  return tree;
}

Tree rerooted(const Hops& branches, Tree tree, int root) {
  for (HopId hop = std::exchange(tree.branch_to[root], no_hop); hop != no_hop;)
    hop = std::exchange(tree.branch_to[branches[hop].from], branches.reverse(hop));
  return tree_of(branches, root, std::move(tree.branch_to));
}

std::vector<int> subtree_sizes(const Hops& branches, const Tree& tree) {
  std::vector<int> deepest_first(branches.members());
  std::iota(deepest_first.begin(), deepest_first.end(), 0);
  std::ranges::sort(deepest_first, std::greater{}, [&](int member) { return tree.depth[member]; });
  std::vector<int> sizes(branches.members(), 1);
  for (const int member : deepest_first) {
    if (member != tree.root) sizes[branches[tree.branch_to[member]].from] += sizes[member];
  }
  return sizes;
}

std::vector<Load> loads_of(const Hops& branches, Collective collective, const Tree& tree) {
  // In an all-to-all, a branch carries other data for each member beyond it.
  const std::vector<int> copies =
      collective == Collective::all_to_all ? subtree_sizes(branches, tree) : std::vector(branches.members(), 1);
  const double share = 1.0 / block_count(collective, branches.members());
  std::vector<Duration> busy(branches.resources());
  for (int member = 0; member < branches.members(); ++member) {
    if (member == tree.root) continue;
    for (const Load& load : branches[tree.branch_to[member]].loads)
      busy[load.resource] += load.per_byte * (share * copies[member]);
  }
  std::vector<Load> loads;
  for (std::int32_t resource = 0; resource < branches.resources(); ++resource) {
    if (busy[resource] > Duration{}) loads.push_back({resource, busy[resource]});
  }
  return loads;
}

}  // namespace collsim::synthesis
