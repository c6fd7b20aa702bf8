#include "sim/workload/time_split.h"

#include <algorithm>
#include <map>

namespace collsim {

StepSplit split_steps(const TaskGraph& graph, const TaskRoles& roles, std::span<const TaskTimes> times, TaskId last,
                      int steps) {
  // For each task, the last to end of those that it waited for.
  std::vector<std::optional<TaskId>> holders(last + 1 - roles.first);
  for (const auto [waiter, awaited] : graph.waits()) {
    if (waiter < roles.first || waiter > last) continue;
    std::optional<TaskId>& holder = holders[waiter - roles.first];
    if (!holder || times[awaited].end > times[*holder].end) holder = awaited;
  }

  std::map<StreamId, Duration> reached;
  for (const StreamId stream : roles.computing) reached[stream] = {};
  const double weight = 1.0 / static_cast<double>(reached.size()) / steps;
  StepSplit split;
  const auto blame = [&](TaskId task, Duration time) { split.on(roles.axes[task - roles.first]) += time * weight; };
  for (TaskId task = roles.first; task <= last; ++task) {
    const auto stream = reached.find(graph.stream_of(task));
    if (stream == reached.end()) continue;
    const TaskTimes& own = times[task];
    Duration idle = own.start - std::exchange(stream->second, own.end);
    if (const std::optional<TaskId> holder = holders[task - roles.first]; holder && graph.tasks()[*holder].call) {
      // Until a send starts, it is its sender that is late.
      const bool is_send = roles.axes[*holder - roles.first] == Axis::pipeline;
      const Duration waited = is_send ? std::min(idle, times[*holder].end - times[*holder].start) : idle;
      blame(*holder, waited);
      idle -= waited;
    }
    split.bubble += idle * weight;
    const Duration computing = graph.tasks()[task].call ? Duration{} : own.alone;
    split.compute += computing * weight;
    // The engine rounds each task to a picosecond.
    if (const Duration lost = own.end - own.start - computing; lost > 1_ns) blame(task, lost);
  }
  for (const auto& [stream, end] : reached) split.bubble += (times[last].end - end) * weight;
  return split;
}

}  // namespace collsim
