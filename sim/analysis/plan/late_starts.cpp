#include "sim/analysis/plan/late_starts.h"

#include <algorithm>
#include <utility>

namespace collsim {

Lateness take_lateness(Topology& topology) {
  Lateness lateness;
  for (auto& [rank, straggler] : topology.stragglers) {
    if (straggler.joins > Duration{}) lateness[rank] = std::exchange(straggler.joins, {});
  }
  std::erase_if(topology.stragglers, [](const auto& entry) { return entry.second == Straggler{}; });
  return lateness;
}

LateStarts::LateStarts(TaskGraph& graph, const Lateness& lateness) : graph_{graph} {
  if (lateness.empty()) return;
  const auto last_to_join = [&](const std::vector<Rank>& ranks) {
    Duration latest;
    for (const Rank rank : ranks) {
      if (const auto late = lateness.find(rank); late != lateness.end()) latest = std::max(latest, late->second);
    }
    return latest;
  };
  for (const std::vector<Rank>& ranks : graph.actors()) of_actors_.push_back(last_to_join(ranks));
  for (const Call& call : graph.calls()) {
    Duration& latest = of_calls_.emplace_back();
    for (const std::vector<Rank>& group : graph.groups(call.groups)) latest = std::max(latest, last_to_join(group));
  }
  clock_ = graph.add_actor({});  // With no ranks, it is never slow.
}

void LateStarts::hold(TaskId first, TaskId last, std::optional<TaskId> after) {
  if (!clock_) return;
  std::map<Duration, TaskId> delays;
  for (TaskId task = first; task <= last; ++task) {
    const std::optional<CallId> call = graph_.tasks()[task].call;
    const Duration start = call ? of_calls_[*call] : of_actors_[graph_.actor_of(graph_.stream_of(task))];
    if (start == Duration{}) continue;
    const auto [delay, is_new] = delays.try_emplace(start);
    if (is_new) {
      delay->second = graph_.add(graph_.add_stream(*clock_), {.duration = start});
      if (after) graph_.wait(delay->second, *after);
    }
    graph_.wait(task, delay->second);
  }
}

}  // namespace collsim
