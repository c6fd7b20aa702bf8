#include "sim/analysis/graph_bound.h"

#include <algorithm>
#include <limits>
#include <map>

#include "sim/analysis/lone_times.h"
#include "sim/bounds/bounds.h"
#include "sim/bounds/group_choice.h"
#include "sim/core/threads.h"
#include "sim/routing/lists.h"
#include "sim/workload/trace.h"

namespace collsim {
namespace {

/// The engine rounds a task to a picosecond, and takes times within one part in 10¹² for one instant.
Duration less_rounding(Duration time) { return time * (1 - 1e-12) - Duration{1e-12}; }

std::vector<Duration> call_bounds(const TaskGraph& graph, const Network& network, LibraryName library) {
  std::map<std::pair<GroupsId, Collective>, std::vector<CallId>> alike;
  for (CallId id = 0; id < std::ssize(graph.calls()); ++id)
    alike[{graph.calls()[id].groups, graph.calls()[id].collective}].push_back(id);

  const bool is_ideal = library == LibraryName::ideal;
  // A library's calls may hide their latencies behind each other.
  const int in_a_row = is_ideal ? 1 : std::numeric_limits<int>::max();
  std::vector<Duration> least(graph.calls().size());
  const std::vector entries(alike.begin(), alike.end());
  in_parallel(entries.size(), [&](std::size_t index) {
    const auto& entry = entries[index];
    const Groups& groups = graph.groups(entry.first.first);
    const Collective collective = entry.first.second;
    for (const int group : groups_worth_bounding(network, groups)) {
      const Bounds bounds{network,
                          {.collective = collective,
                           .group = groups[group],
                           .root = groups[group].front(),
                           .in_switches = true,
                           .pays_alpha = is_ideal}};
      for (const CallId id : entry.second) {
        const Bytes size = collective == Collective::barrier ? Bytes{} : graph.calls()[id].size;
        least[id] = std::max(least[id], bounds.at(size, in_a_row).time);
      }
    }
  });
  return least;
}

}  // namespace

GraphBound graph_bound(const TaskGraph& graph, const Network& network, LibraryName library) {
  const std::vector<Duration> least = lone_times(graph, call_bounds(graph, network, library), network.topology());
  const Lists<TaskId> followers{least.size(), [&](const auto& add) {
                                  for_each_wait(graph, [&](TaskId waiter, TaskId awaited) { add(awaited, waiter); });
                                }};
  std::vector<int> unmet(least.size());
  for (const TaskId waiter : followers.items()) ++unmet[waiter];
  std::vector<TaskId> ready;
  for (TaskId task = 0; task < std::ssize(unmet); ++task) {
    if (unmet[task] == 0) ready.push_back(task);
  }
  std::vector<Duration> starts(least.size());
  Duration longest;
  for (std::size_t next = 0; next < ready.size(); ++next) {
    const TaskId task = ready[next];
    const Duration end = std::max(starts[task], less_rounding(starts[task] + least[task]));
    longest = std::max(longest, end);
    for (const TaskId waiter : followers[task]) {
      starts[waiter] = std::max(starts[waiter], end);
      if (--unmet[waiter] == 0) ready.push_back(waiter);
    }
  }
  std::ranges::stable_sort(ready, {}, [&](TaskId task) { return starts[task]; });
  return {longest, std::move(ready)};
}

}  // namespace collsim
