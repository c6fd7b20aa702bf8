#include "sim/bounds/volume.h"

#include "sim/routing/lists.h"

namespace collsim::bounding {
namespace {

constexpr std::int64_t budget = 8'000'000;

/// The switch of a member that has no other link, or else the vertex itself. The link between the two is left out of
/// the count: it is a cut of its own, and a switch's members can then share one search.
Vertex anchor_of(const Graph& graph, Vertex vertex) {
  const std::span<const Edge> edges = graph.edges(vertex);
  return graph.is_member(vertex) && edges.size() == 1 && !graph.is_member(edges[0].to) ? edges[0].to : vertex;
}

}  // namespace

void try_volume(Ceiling& ceiling) {
  const Graph& graph = ceiling.graph();
  const std::int64_t pairs = std::int64_t{graph.member_count()} * graph.member_count();
  if (pairs > budget) return;
  const Lists<Vertex> members_at{static_cast<std::size_t>(graph.size()), [&](const auto& add) {
                                   for (Vertex member = 0; member < graph.member_count(); ++member)
                                     add(anchor_of(graph, member), member);
                                 }};
  std::vector<Vertex> anchors;
  for (Vertex vertex = 0; vertex < graph.size(); ++vertex) {
    if (!members_at[vertex].empty()) anchors.push_back(vertex);
  }
  if (pairs + std::ssize(anchors) * graph.work() > budget) return;

  double volume = 0;
  for (const Vertex source : anchors) {
    const std::vector<int> hops = graph.hops_from(source);
    double from_source = 0;  // Summed apart, to keep rounding small.
    for (const Vertex target : anchors) {
      if (target == source) continue;
      for (const Vertex from : members_at[source]) {
        for (const Vertex to : members_at[target]) from_source += ceiling.needs().share(from, to) * hops[target];
      }
    }
    volume += from_source;
  }

  Bandwidth capacity;
  graph.for_each_link([&](Vertex from, const Edge& edge) {
    if (anchor_of(graph, from) == from) capacity += 2 * edge.capacity;
  });
  ceiling.offer_volume(volume, capacity);
}

}  // namespace collsim::bounding
