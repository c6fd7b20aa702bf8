// Late ranks in a task graph. They hold up its tasks, and must not hold up each call again.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "sim/topology/topology.h"
#include "sim/workload/task_graph.h"

namespace collsim {

/// How late each late rank is.
using Lateness = std::map<Rank, Duration>;

/// Leaves a topology on which calls can be timed.
Lateness take_lateness(Topology& topology);

/// Makes tasks wait until their actor, or all the ranks of their call, have joined.
class LateStarts {
 public:
  /// The graph must outlive this, and have all its actors and calls.
  LateStarts(TaskGraph& graph, const Lateness& lateness);

  /// For the tasks from `first` to `last`. Lateness counts from the end of `after`, or else from the start.
  void hold(TaskId first, TaskId last, std::optional<TaskId> after = {});

 private:
  TaskGraph& graph_;
  std::vector<Duration> of_actors_;
  std::vector<Duration> of_calls_;
  std::optional<ActorId> clock_;  ///< None if nobody is late.
};

}  // namespace collsim
