#include "sim/bounds/exact_partition.h"

#include "sim/bounds/min_cut.h"
#include "sim/routing/components.h"

namespace collsim::bounding {
namespace {

constexpr std::int64_t budget = 1'200'000;
/// A round takes up to two cuts for each actor. With fewer rounds than this, the search is not worth starting.
constexpr int fewest_rounds = 3;

Pulls all_actors_outside(const Graph& graph) {
  Pulls pulls(graph.size());
  for (const Vertex actor : graph.actors()) pulls[actor] = forced_out;
  return pulls;
}

/// The partition of the actors with the least sum, over its sets, of the set's smallest cut less `reward`. Smallest
/// cuts are submodular, so this is their Dilworth truncation, which the greedy algorithm finds: each actor in turn
/// joins the earlier ones that make its share of the sum least.
Lists<Vertex> cheapest_partition(const Graph& graph, MinCut& min_cut, Bandwidth reward) {
  Components sets(graph.size());
  Pulls shares = all_actors_outside(graph);
  for (const Vertex actor : graph.actors()) {
    shares[actor] = forced_in;
    const Parts cut = min_cut.solve(shares);
    shares[actor] = graph.capacity_across(cut) - reward;
    for (const Vertex earlier : graph.actors()) {
      if (earlier == actor) break;
      if (cut[earlier] != inside) continue;
      shares[actor] -= shares[earlier];
      sets.join(actor, earlier);
    }
  }
  return sets.split(graph.actors());
}

bool offer(Ceiling& ceiling, MinCut& min_cut, const Lists<Vertex>& sets) {
  const Graph& graph = ceiling.graph();
  int with_members = 0;
  Bandwidth capacity;
  for (int set = 0; set < sets.size(); ++set) {
    Pulls pulls = all_actors_outside(graph);
    for (const Vertex actor : sets[set]) pulls[actor] = forced_in;
    capacity += graph.capacity_across(min_cut.solve(pulls));
    if (graph.is_member(sets[set].front())) ++with_members;
  }
  return ceiling.offer_partition(with_members, capacity);
}

}  // namespace

/// m sets lower the ceiling if their cuts add up to less than 2(m - 1) times it. Each partition that does sets a new
/// ceiling to try: Newton's method again.
void find_worst_partition(Ceiling& ceiling) {
  const Graph& graph = ceiling.graph();
  const int cuts_in_a_round = 2 * static_cast<int>(graph.actors().size());
  MinCut min_cut{graph, budget};
  if (!min_cut.can_afford(fewest_rounds * cuts_in_a_round)) return;
  // A reward just short of break-even spares the partitions that only equal the ceiling.
  const auto reward = [&] { return 2 * ceiling.rate() * (1 - 100 * rounding); };
  while (min_cut.can_afford(cuts_in_a_round) && offer(ceiling, min_cut, cheapest_partition(graph, min_cut, reward())))
    continue;
}

}  // namespace collsim::bounding
