#include "sim/synthesis/arborescence.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace collsim::synthesis {
namespace {

constexpr int none = -1;

struct Entrance {
  HopId hop = no_hop;
  int from = 0;
  double cost = 0;
};

/// A member, or a cycle of clusters that chose each other.
struct Cluster {
  std::vector<Entrance> entrances;
  Entrance chosen;
  int within = none;
};

/// Each cluster chooses its cheapest entrance. Choices that form a cycle make a new cluster, which must choose in turn.
class Contraction {
 public:
  Contraction(const Hops& branches, int root, std::span<const double> costs)
      : branches_{branches}, root_{root}, clusters_(branches.members()), outermost_(branches.members()) {
    std::iota(outermost_.begin(), outermost_.end(), 0);
    for (int member = 0; member < branches.members(); ++member) {
      clusters_[member].entrances.reserve(branches.into(member).size());
      for (const HopId hop : branches.into(member))
        clusters_[member].entrances.push_back({hop, branches[hop].from, costs[hop]});
    }
    for (int cluster = 0; cluster < std::ssize(clusters_); ++cluster) {
      if (cluster == root) continue;
      clusters_[cluster].chosen = std::ranges::min(clusters_[cluster].entrances, {}, &Entrance::cost);
      if (closes_cycle(cluster)) contract_cycle(cluster);
    }
  }

  /// An entrance to a cycle replaces the choice of each cluster that it leads into.
  Tree tree() const {
    std::vector<HopId> branch_to(branches_.members(), no_hop);
    std::vector<bool> is_replaced(clusters_.size());
    for (int cluster = static_cast<int>(clusters_.size()) - 1; cluster >= 0; --cluster) {
      if (cluster == root_ || is_replaced[cluster]) continue;
      const HopId hop = clusters_[cluster].chosen.hop;
      branch_to[branches_[hop].to] = hop;
      for (int inner = branches_[hop].to; inner != cluster; inner = clusters_[inner].within) is_replaced[inner] = true;
    }
    return tree_of(branches_, root_, std::move(branch_to));
  }

 private:
  int parent_of(int cluster) const { return outermost_[clusters_[cluster].chosen.from]; }

  bool closes_cycle(int cluster) const {
    int at = parent_of(cluster);
    while (at != cluster && clusters_[at].chosen.hop != no_hop) at = parent_of(at);
    return at == cluster;
  }

  void contract_cycle(int first) {
    const int whole = static_cast<int>(clusters_.size());
    std::vector<int> cycle{first};
    for (int at = parent_of(first); at != first; at = parent_of(at)) cycle.push_back(at);
    for (const int cluster : cycle) clusters_[cluster].within = whole;
    for (int& cluster : outermost_) cluster = clusters_[cluster].within == whole ? whole : cluster;

    // An entrance now costs what it adds to the choice that it replaces. One from each member is enough.
    std::vector<Entrance> entrances;
    std::vector<int> place_of(branches_.members(), none);
    for (const int cluster : cycle) {
      for (Entrance entrance : std::exchange(clusters_[cluster].entrances, {})) {
        if (outermost_[entrance.from] == whole) continue;
        entrance.cost -= clusters_[cluster].chosen.cost;
        int& place = place_of[entrance.from];
        if (place == none) {
          place = static_cast<int>(entrances.size());
          entrances.push_back(entrance);
        } else if (entrance.cost < entrances[place].cost) {
          entrances[place] = entrance;
        }
      }
    }
    clusters_.push_back({std::move(entrances)});
  }

  const Hops& branches_;
  int root_;
  std::vector<Cluster> clusters_;
  std::vector<int> outermost_;  // For each member.
};

}  // namespace

Tree cheapest_tree(const Hops& branches, int root, std::span<const double> costs) {
  return Contraction{branches, root, costs}.tree();
}

}  // namespace collsim::synthesis
