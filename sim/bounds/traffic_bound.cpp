#include "sim/bounds/traffic_bound.h"

#include <algorithm>

#include <fmt/core.h>

#include "sim/core/quantity_text.h"

namespace collsim {
namespace {

/// The sum of each rank's links, which is the same in both directions.
std::vector<Bandwidth> rank_capacities(const Network& network) {
  std::vector<Bandwidth> capacities(network.topology().rank_count);
  for (const Arc& arc : network.arcs()) {
    if (network.is_rank(arc.from)) capacities[arc.from] += arc.capacity;
  }
  return capacities;
}

Bound busiest_rank(const Traffic& traffic, const std::vector<Bandwidth>& capacities) {
  Bound bound{.kind = BoundKind::cut};
  for (const auto end : {&TrafficFlow::from, &TrafficFlow::to}) {
    std::vector<Bytes> totals(capacities.size());
    for (const TrafficFlow& flow : traffic) totals[flow.*end] += flow.size;
    for (Rank rank = 0; rank < std::ssize(totals); ++rank) {
      if (totals[rank] == Bytes{} || totals[rank] / capacities[rank] <= bound.time) continue;
      bound.time = totals[rank] / capacities[rank];
      bound.reason = fmt::format("rank {} must {} {}", rank, end == &TrafficFlow::from ? "send" : "receive",
                                 readable(totals[rank]));
    }
  }
  return bound;
}

Duration longest_chain(const Traffic& traffic, const std::vector<Bandwidth>& capacities, Duration alpha) {
  const Lists<std::int32_t> followers{traffic.size(), [&](const auto& add) {
                                        for (std::int32_t flow = 0; flow < std::ssize(traffic); ++flow) {
                                          for (const std::int32_t earlier : traffic[flow].after) add(earlier, flow);
                                        }
                                      }};
  std::vector<std::size_t> unmet;
  std::vector<std::int32_t> ready;
  for (const TrafficFlow& flow : traffic) {
    if (flow.after.empty()) ready.push_back(static_cast<std::int32_t>(unmet.size()));
    unmet.push_back(flow.after.size());
  }
  std::vector<Duration> starts(traffic.size());
  Duration longest;
  while (!ready.empty()) {
    const std::int32_t index = ready.back();
    ready.pop_back();
    const TrafficFlow& flow = traffic[index];
    const Duration end = starts[index] + alpha + flow.size / std::min(capacities[flow.from], capacities[flow.to]);
    longest = std::max(longest, end);
    for (const std::int32_t follower : followers[index]) {
      starts[follower] = std::max(starts[follower], end);
      if (--unmet[follower] == 0) ready.push_back(follower);
    }
  }
  return longest;
}

}  // namespace

Bound traffic_bound(const Network& network, const Traffic& traffic) {
  const std::vector<Bandwidth> capacities = rank_capacities(network);
  const Bound busiest = busiest_rank(traffic, capacities);
  const Duration chain = longest_chain(traffic, capacities, network.topology().cost.alpha);
  return chain > busiest.time ? Bound{chain, BoundKind::latency, "a chain of flows must wait for each other"} : busiest;
}

}  // namespace collsim
