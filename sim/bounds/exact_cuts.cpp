#include "sim/bounds/exact_cuts.h"

#include <algorithm>
#include <numeric>

#include "sim/bounds/min_cut.h"
#include "sim/core/random.h"

namespace collsim::bounding {
namespace {

constexpr std::int64_t budget = 3'000'000;
/// With fewer cuts than this, the search is not worth starting.
constexpr int fewest_cuts = 8;

/// The vertices that are known to be outside every cut that could lower the ceiling. It spreads with no maximum flow:
/// a cut that parts a vertex from those cleared has at least the capacity between them.
class Cleared {
 public:
  explicit Cleared(const Ceiling& ceiling)
      : ceiling_{ceiling}, is_cleared_(ceiling.graph().size()), capacity_to_cleared_(ceiling.graph().size()) {}

  bool contains(Vertex vertex) const { return is_cleared_[vertex]; }
  bool has_every_member() const { return members_ == ceiling_.graph().member_count(); }

  void add(Vertex first) {
    const Graph& graph = ceiling_.graph();
    const double largest_share = ceiling_.needs().spread() == Spread::whole ? 1 : 1 - 1.0 / graph.member_count();
    std::vector<Vertex> pending{first};
    is_cleared_[first] = true;
    while (!pending.empty()) {
      const Vertex from = pending.back();
      pending.pop_back();
      if (graph.is_member(from)) ++members_;
      for (const Edge& edge : graph.edges(from)) {
        capacity_to_cleared_[edge.to] += edge.capacity;
        if (contains(edge.to) || ceiling_.is_above(capacity_to_cleared_[edge.to] / largest_share)) continue;
        is_cleared_[edge.to] = true;
        pending.push_back(edge.to);
      }
    }
  }

  /// Forces the cleared vertices outside, and gives each other member `pull`.
  Pulls pulls(Bandwidth pull) const {
    Pulls pulls(is_cleared_.size());
    std::fill_n(pulls.begin(), ceiling_.graph().member_count(), pull);
    for (Vertex vertex = 0; vertex < std::ssize(pulls); ++vertex) {
      if (contains(vertex)) pulls[vertex] = forced_out;
    }
    return pulls;
  }

 private:
  const Ceiling& ceiling_;
  std::vector<bool> is_cleared_;
  std::vector<Bandwidth> capacity_to_cleared_;
  int members_ = 0;
};

/// If the budget runs out, those most likely to matter have been tried. Equals come in a scattered order, which
/// soon puts a cleared vertex near every other, and so keeps the flows short.
std::vector<Vertex> members_from_the_weakest(const Graph& graph) {
  std::vector<Bandwidth> capacities(graph.member_count());
  std::vector<Vertex> members(graph.member_count());
  std::iota(members.begin(), members.end(), 0);
  for (const Vertex member : members) {
    for (const Edge& edge : graph.edges(member)) capacities[member] += edge.capacity;
  }
  Random{0}.shuffle(members);
  std::ranges::stable_sort(members, {}, [&](Vertex member) { return capacities[member]; });
  return members;
}

/// The rate at which one member's shard would flow, if the collective ran at the ceiling.
Bandwidth shard_rate(const Ceiling& ceiling) { return ceiling.rate() / ceiling.graph().member_count(); }

/// A cut lowers the ceiling if its capacity is under the shard rate times the members inside. Each that does sets a new
/// rate to try: Newton's method for ratios (Dinkelbach, 1967).
void search_away_from_root(Ceiling& ceiling, MinCut& min_cut, const Cleared& cleared) {
  while (min_cut.can_afford(1) && ceiling.offer_cut(min_cut.solve(cleared.pulls(shard_rate(ceiling))))) continue;
}

/// Finds the worst cut round each member in turn, after which that member is cleared. With shards, it is the members
/// outside that count, so each one inside costs the shard rate.
void search_round_each_member(Ceiling& ceiling, MinCut& min_cut, Cleared cleared) {
  const bool has_shards = ceiling.needs().spread() == Spread::shards;
  for (const Vertex member : members_from_the_weakest(ceiling.graph())) {
    while (!cleared.contains(member)) {
      if (!min_cut.can_afford(1)) return;
      Pulls pulls = cleared.pulls(has_shards ? shard_rate(ceiling) * -1 : Bandwidth{});
      pulls[member] = forced_in;
      if (!ceiling.offer_cut(min_cut.solve(pulls))) cleared.add(member);
    }
  }
}

}  // namespace

void find_worst_cut(Ceiling& ceiling) {
  MinCut min_cut{ceiling.graph(), budget};
  if (!min_cut.can_afford(fewest_cuts)) return;

  // Every cut has a side without the hub.
  Cleared with_hub{ceiling};
  with_hub.add(ceiling.needs().hub());
  if (with_hub.has_every_member()) return;

  const Spread spread = ceiling.needs().spread();
  if (spread == Spread::from_root) return search_away_from_root(ceiling, min_cut, with_hub);
  // With shards the inside is the side that takes them in, and the hub may be there.
  search_round_each_member(ceiling, min_cut, spread == Spread::shards ? Cleared{ceiling} : with_hub);
}

}  // namespace collsim::bounding
