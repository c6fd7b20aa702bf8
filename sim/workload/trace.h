// A recorded job, ready to be timed on a network.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/workload/task_graph.h"

namespace collsim {

/// What an actor's GPU does. Its other tasks are the host's.
struct GpuWork {
  std::vector<TaskId> computations;
  std::vector<TaskId> communication;  ///< Whichever actor added it to the graph.
};

struct Trace {
  std::string format;
  int ranks = 0;                     ///< Those of the job that are not cut.
  bool one_stands_for_all = false;   ///< The graph has one actor, and not one for each rank.
  TaskGraph graph;                   ///< No tasks wait in a circle.
  std::vector<GpuWork> work;         ///< For each actor.
  std::optional<Duration> recorded;  ///< How long the original took, if the files say.
  std::vector<std::string> notes;    ///< What had to be assumed or left out.
};

/// Calls `visit(waiter, awaited)` for every wait, with those that the order of a stream implies.
template <typename Visit>
void for_each_wait(const TaskGraph& graph, const Visit& visit) {
  std::vector<std::optional<TaskId>> last_on(graph.stream_count());
  for (TaskId task = 0; task < std::ssize(graph.tasks()); ++task) {
    if (const std::optional<TaskId> earlier = std::exchange(last_on[graph.stream_of(task)], task))
      visit(task, *earlier);
  }
  for (const TaskGraph::Wait& wait : graph.waits()) visit(wait.waiter, wait.awaited);
}

}  // namespace collsim
