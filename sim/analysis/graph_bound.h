// A time that no algorithm can beat for a graph of tasks.
#pragma once

#include <vector>

#include "sim/routing/network.h"
#include "sim/workload/task_graph.h"

namespace collsim {

struct GraphBound {
  Duration time;              ///< Of the longest chain of tasks that wait for each other.
  std::vector<TaskId> order;  ///< By the earliest that each could start, and after all that it waits for.
};

/// Each call takes its own lower bound.
GraphBound graph_bound(const TaskGraph& graph, const Network& network, LibraryName library);

}  // namespace collsim
