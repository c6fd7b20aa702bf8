#include "sim/analysis/lone_times.h"

#include <algorithm>

namespace collsim {

std::vector<Duration> lone_times(const TaskGraph& graph, std::span<const Duration> call_times,
                                 const Topology& topology) {
  std::vector<double> speeds;
  for (const std::vector<Rank>& ranks : graph.actors()) {
    double& slowest = speeds.emplace_back(1);
    for (const Rank rank : ranks) slowest = std::min(slowest, topology.straggler(rank).speed);
  }
  std::vector<Duration> times(graph.tasks().size());
  for (TaskId id = 0; id < std::ssize(times); ++id) {
    const Task& task = graph.tasks()[id];
    times[id] =
        task.call ? call_times[*task.call] * task.repeats : task.duration / speeds[graph.actor_of(graph.stream_of(id))];
  }
  return times;
}

}  // namespace collsim
