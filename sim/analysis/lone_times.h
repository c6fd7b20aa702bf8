// What the tasks of a graph take, each by itself.
#pragma once

#include <span>
#include <vector>

#include "sim/topology/topology.h"
#include "sim/workload/task_graph.h"

namespace collsim {

/// For each task, given a time for each of the graph's calls. An actor computes at the speed of its slowest rank.
std::vector<Duration> lone_times(const TaskGraph& graph, std::span<const Duration> call_times,
                                 const Topology& topology);

}  // namespace collsim
