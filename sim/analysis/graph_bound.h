// A time that no algorithm can beat for a graph of tasks.
#pragma once

#include "sim/routing/network.h"
#include "sim/workload/task_graph.h"

namespace collsim {

/// The longest chain of tasks that wait for each other, with each call at its own lower bound.
Duration graph_bound(const TaskGraph& graph, const Network& network, LibraryName library);

}  // namespace collsim
