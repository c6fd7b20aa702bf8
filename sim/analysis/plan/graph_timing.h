// Runs a task graph on a network, with the one engine.
#pragma once

#include <vector>

#include "sim/analysis/plan/call_timer.h"
#include "sim/workload/task_graph.h"

namespace collsim {

struct GraphTimes {
  Duration end;  ///< Of the last task.
  std::vector<TaskTimes> tasks;
};

/// Each task is one flow, which goes no faster than it would alone. Tasks that overload a link or a GPU all slow down
/// by the same factor. Throws an InputError if tasks wait for each other in a circle.
GraphTimes time_graph(const TaskGraph& graph, CallTimer& timer);

}  // namespace collsim
