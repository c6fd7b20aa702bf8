#include "sim/bounds/sparse_cuts.h"

#include <algorithm>

#include "sim/bounds/min_cut.h"

namespace collsim::bounding {
namespace {

constexpr int most_vertices_for_every_cut = 12;
constexpr std::int64_t halves_budget = 4'000'000;
constexpr int fewest_halves = 3;
constexpr std::int64_t min_cut_budget = 50'000;

template <typename IsInside>
Parts cut_where(const Graph& graph, const IsInside& is_inside) {
  Parts cut(graph.size());
  for (Vertex vertex = 0; vertex < graph.size(); ++vertex) cut[vertex] = is_inside(vertex) ? inside : outside;
  return cut;
}

void try_every_cut(Ceiling& ceiling) {
  const Graph& graph = ceiling.graph();
  for (unsigned set = 1; set < 1U << (graph.size() - 1); ++set)
    ceiling.offer_cut(cut_where(graph, [&](Vertex vertex) { return (set >> vertex & 1U) != 0; }));
}

/// Lines the members up by rank, since neighbours tend to be numbered together. Each other vertex stands at the mean
/// place of its neighbours that come before it.
std::vector<int> places_in_line(const Graph& graph) {
  std::vector<Vertex> member_of(graph.network().topology().rank_count, -1);
  for (Vertex member = 0; member < graph.member_count(); ++member) member_of[graph.device(member)] = member;
  std::erase(member_of, -1);
  std::vector<int> places(graph.size());
  for (int place = 0; place < std::ssize(member_of); ++place) places[member_of[place]] = place;

  for (Vertex vertex = graph.member_count(); vertex < graph.size(); ++vertex) {
    std::int64_t sum = 0;
    int count = 0;
    for (const Edge& edge : graph.edges(vertex)) {
      if (edge.to > vertex) continue;
      sum += places[edge.to];
      ++count;
    }
    places[vertex] = static_cast<int>(sum / std::max(count, 1));
  }
  return places;
}

/// Cuts the line where it has the least capacity for each pair of members that is parted.
void try_sweep(Ceiling& ceiling) {
  const Graph& graph = ceiling.graph();
  const std::vector<int> places = places_in_line(graph);
  std::vector<Bandwidth> changes(graph.member_count());
  graph.for_each_link([&](Vertex from, const Edge& edge) {
    changes[std::min(places[from], places[edge.to])] += edge.capacity;
    changes[std::max(places[from], places[edge.to])] -= edge.capacity;
  });
  int best = 0;
  Bandwidth sparsest = Bandwidth::infinite();
  Bandwidth capacity;
  for (int held = 1; held < graph.member_count(); ++held) {
    capacity += changes[held - 1];
    const Bandwidth per_pair = capacity / held / (graph.member_count() - held);
    if (per_pair >= sparsest) continue;
    sparsest = per_pair;
    best = held;
  }
  ceiling.offer_cut(cut_where(graph, [&](Vertex vertex) { return places[vertex] < best; }));
}

/// A shortest path between two members that are far apart.
std::vector<Vertex> path_across(const Graph& graph) {
  const auto farthest = [&](const std::vector<int>& hops) {
    return static_cast<Vertex>(std::max_element(hops.begin(), hops.begin() + graph.member_count()) - hops.begin());
  };
  const std::vector<int> hops = graph.hops_from(farthest(graph.hops_from(0)));
  std::vector<Vertex> path{farthest(hops)};
  while (hops[path.back()] > 0) {
    const auto is_nearer = [&](const Edge& edge) { return hops[edge.to] < hops[path.back()]; };
    const std::span<const Edge> edges = graph.edges(path.back());
    path.push_back(std::ranges::find_if(edges, is_nearer)->to);
  }
  return path;
}

/// In a grid, torus or hypercube, the devices nearer to one end of a link than to the other lie on one side of a plane,
/// however they are numbered. A path across the graph has a link for each dimension.
void try_halves(Ceiling& ceiling) {
  const Graph& graph = ceiling.graph();
  const std::int64_t affordable = halves_budget / (graph.work() + ceiling.needs().work());
  if (affordable < fewest_halves) return;
  const std::vector<Vertex> path = path_across(graph);
  const std::int64_t links = std::ssize(path) - 1;
  const std::int64_t tries = std::min(links, affordable);
  for (std::int64_t tried = 0; tried < tries; ++tried) {
    const std::int64_t link = (2 * tried + 1) * links / (2 * tries);
    const std::vector<int> near = graph.hops_from(path[link]);
    const std::vector<int> far = graph.hops_from(path[link + 1]);
    ceiling.offer_cut(cut_where(graph, [&](Vertex vertex) { return near[vertex] < far[vertex]; }));
  }
}

/// Keeps the members of the worst cut where they are, and puts every other vertex on its best side.
void try_moving_switches(Ceiling& ceiling) {
  const Graph& graph = ceiling.graph();
  MinCut min_cut{graph, min_cut_budget};
  if (ceiling.cut().empty() || !min_cut.can_afford(1)) return;
  Pulls pulls(graph.size());
  for (Vertex member = 0; member < graph.member_count(); ++member)
    pulls[member] = ceiling.cut()[member] == inside ? forced_in : forced_out;
  ceiling.offer_cut(min_cut.solve(pulls));
}

}  // namespace

void try_sparse_cuts(Ceiling& ceiling) {
  if (ceiling.graph().size() <= most_vertices_for_every_cut) return try_every_cut(ceiling);
  try_sweep(ceiling);
  try_halves(ceiling);
  try_moving_switches(ceiling);
}

}  // namespace collsim::bounding
