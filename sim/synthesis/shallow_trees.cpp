#include "sim/synthesis/shallow_trees.h"

#include <algorithm>
#include <limits>
#include <queue>
#include <utility>

namespace collsim::synthesis {
namespace {

constexpr int most_rehanging_passes = 3;
/// A step counts as this much even where there is no latency.
constexpr Duration least_latency = 1_ns;

bool is_below(const Hops& branches, const Tree& tree, int member, int ancestor) {
  while (tree.depth[member] > tree.depth[ancestor]) member = branches[tree.branch_to[member]].from;
  return member == ancestor;
}

int centre_of(const Hops& branches, std::span<const double> latencies) {
  std::vector<double> farthest(branches.members());
  for (int root = 0; root < branches.members(); ++root)
    farthest[root] = std::ranges::max(distances_along(branches, shortest_paths(branches, root, latencies), latencies));
  return static_cast<int>(std::ranges::min_element(farthest) - farthest.begin());
}

}  // namespace

Tree shortest_paths(const Hops& branches, int root, std::span<const double> lengths) {
  std::vector<HopId> branch_to(branches.members(), no_hop);
  std::vector<double> distances(branches.members(), std::numeric_limits<double>::infinity());
  using Stop = std::pair<double, int>;
  std::priority_queue<Stop, std::vector<Stop>, std::greater<>> nearest;
  for (nearest.emplace(distances[root] = 0, root); !nearest.empty();) {
    const auto [distance, member] = nearest.top();
    nearest.pop();
    if (distance > distances[member]) continue;
    for (const HopId hop : branches.out_of(member)) {
      const int next = branches[hop].to;
      if (distance + lengths[hop] >= distances[next]) continue;
      branch_to[next] = hop;
      nearest.emplace(distances[next] = distance + lengths[hop], next);
    }
  }
  return tree_of(branches, root, std::move(branch_to));
}

std::vector<double> distances_along(const Hops& branches, const Tree& tree, std::span<const double> lengths) {
  std::vector<double> distances(branches.members());
  std::vector<int> climbed;
  for (int member = 0; member < branches.members(); ++member) {
    int at = member;
    for (; at != tree.root && distances[at] == 0; at = branches[tree.branch_to[at]].from) climbed.push_back(at);
    for (double distance = distances[at]; !climbed.empty(); climbed.pop_back())
      distances[climbed.back()] = distance += lengths[tree.branch_to[climbed.back()]];
  }
  return distances;
}

Tree rehung(const Hops& branches, Tree tree, std::span<const double> prices, std::span<const double> lengths) {
  std::vector<int> sizes = subtree_sizes(branches, tree);
  std::vector<double> distances = distances_along(branches, tree, lengths);
  const auto cost_by = [&](HopId hop) {
    return prices[hop] + sizes[branches[hop].to] * (distances[branches[hop].from] + lengths[hop]);
  };
  const auto add_to_ancestors = [&](int member, int count) {
    for (; member != tree.root; sizes[member] += count) member = branches[tree.branch_to[member]].from;
  };
  bool has_changed = true;
  for (int pass = 0; pass < most_rehanging_passes && std::exchange(has_changed, false); ++pass) {
    for (int member = 0; member < branches.members(); ++member) {
      if (member == tree.root) continue;
      HopId best = tree.branch_to[member];
      double least = cost_by(best) * (1 - 1e-9);
      for (const HopId hop : branches.into(member)) {
        if (cost_by(hop) < least && !is_below(branches, tree, branches[hop].from, member)) least = cost_by(best = hop);
      }
      if (best == tree.branch_to[member]) continue;
      add_to_ancestors(member, -sizes[member]);
      tree.branch_to[member] = best;
      add_to_ancestors(member, sizes[member]);
      tree = tree_of(branches, tree.root, std::move(tree.branch_to));
      distances = distances_along(branches, tree, lengths);
      has_changed = true;
    }
  }
  return tree;
}

Tree centred(const Hops& branches, const Tree& tree) {
  const std::vector<int> sizes = subtree_sizes(branches, tree);
  int centre = tree.root;
  for (int member = 0; member < branches.members(); ++member) {
    if (2 * sizes[member] > branches.members() && sizes[member] < sizes[centre]) centre = member;
  }
  return rerooted(branches, tree, centre);
}

std::vector<Tree> equally_short_trees(const Hops& branches, std::span<const double> lengths, int most) {
  constexpr double wear = 1 + 1e-6;
  struct Turn {
    int root = 0;
    std::vector<double> lengths;
  };
  std::queue<Turn> turns;
  for (int root = 0; root < branches.members(); ++root) turns.push({root, {lengths.begin(), lengths.end()}});
  std::vector<Tree> trees;
  for (; !turns.empty() && std::ssize(trees) < most; turns.pop()) {
    Turn& turn = turns.front();
    Tree tree = shortest_paths(branches, turn.root, turn.lengths);
    bool is_new = false;
    for (const HopId hop : tree.branch_to) {
      if (hop == no_hop) continue;
      is_new |= turn.lengths[hop] == lengths[hop];
      turn.lengths[hop] *= wear;
    }
    if (!is_new) continue;
    trees.push_back(std::move(tree));
    turns.push(std::move(turn));
  }
  return trees;
}

Forest quickest_forest(const Hops& branches, Collective collective) {
  std::vector<double> lengths(branches.size());
  for (HopId hop = 0; hop < branches.size(); ++hop) lengths[hop] = (branches[hop].latency + least_latency).value();
  if (collective == Collective::all_reduce)
    return {{{shortest_paths(branches, centre_of(branches, lengths), lengths)}}};

  // What a block of this size would add to a hop's time breaks the ties.
  constexpr double bytes = 1e-3;
  Forest forest;
  std::vector<Duration> busy(branches.resources());
  for (int root = 0; root < block_count(collective, branches.members()); ++root) {
    std::vector<double> loaded = lengths;
    for (HopId hop = 0; hop < branches.size(); ++hop) {
      for (const Load& load : branches[hop].loads) loaded[hop] += (busy[load.resource] + load.per_byte).value() * bytes;
    }
    forest.pieces.push_back({shortest_paths(branches, root, loaded)});
    for (const Load& load : loads_of(branches, collective, forest.pieces.back().tree))
      busy[load.resource] += load.per_byte * branches.members();
  }
  return forest;
}

}  // namespace collsim::synthesis
