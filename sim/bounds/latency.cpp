#include "sim/bounds/latency.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "sim/core/quantity_text.h"

namespace collsim::bounding {
namespace {

constexpr std::int64_t all_pairs_budget = 200'000;

struct Trip {
  Vertex from = 0;
  Vertex to = 0;
  Duration time;
};

/// Dijkstra's search, in which leaving a rank starts a leg and costs α. Networks have few distinct distances, so a
/// bucket for each is quicker than a heap.
std::vector<Duration> delays_from(const Graph& graph, Vertex source, Duration alpha) {
  const std::span<const Arc> arcs = graph.network().arcs();
  std::vector<Duration> delays(graph.size(), Duration::infinite());
  delays[source] = {};
  std::map<Duration, std::vector<Vertex>> buckets{{Duration{}, {source}}};
  while (!buckets.empty()) {
    const auto nearest = buckets.extract(buckets.begin());
    for (const Vertex from : nearest.mapped()) {
      if (delays[from] < nearest.key()) continue;
      const Duration start = delays[from] + (graph.is_member(from) ? alpha : Duration{});
      for (const Edge& edge : graph.edges(from)) {
        if (delays[edge.to] <= start) continue;
        const Duration arrival = start + arcs[edge.arc].latency;
        if (arrival >= delays[edge.to]) continue;
        delays[edge.to] = arrival;
        buckets[arrival].push_back(edge.to);
      }
    }
  }
  return delays;
}

Trip longest_from(const Graph& graph, const Needs& needs, Vertex from, Duration alpha) {
  const std::vector<Duration> delays = delays_from(graph, from, alpha);
  Trip longest{from, from};
  for (Vertex to = 0; to < graph.member_count(); ++to) {
    const bool is_longer = longest.to == from || delays[to] > longest.time;
    if (to != from && is_longer && needs.connects(from, to)) longest = {from, to, delays[to]};
  }
  return longest;
}

Trip longest_trip(const Graph& graph, const Needs& needs, Duration alpha) {
  Trip longest = longest_from(graph, needs, needs.hub(), alpha);
  if (needs.has_root()) return longest;
  const auto sweep = [&](Vertex from) {
    const Trip trip = longest_from(graph, needs, from, alpha);
    if (trip.time > longest.time) longest = trip;
  };
  if (graph.member_count() * graph.work() > all_pairs_budget) {
    sweep(longest.to);
  } else {
    for (Vertex from = needs.hub() + 1; from < graph.member_count(); ++from) sweep(from);
  }
  return longest;
}

}  // namespace

Bound latency_bound(const Graph& graph, const Needs& needs, Duration alpha) {
  const Trip trip = longest_trip(graph, needs, alpha);
  const auto [first, second] = std::minmax({graph.device(trip.from), graph.device(trip.to)});
  return {trip.time, BoundKind::latency,
          fmt::format("no message can pass between ranks {} and {} in under {}", first, second, readable(trip.time))};
}

}  // namespace collsim::bounding
