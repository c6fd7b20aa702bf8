// When each computation and call of a job ran, for a timeline.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/analysis/plan/graph_timing.h"
#include "sim/workload/step_builder.h"
#include "sim/workload/trace.h"

namespace collsim {

struct JobRecording {
  /// What tasks that are alike have in common.
  struct Activity {
    /// In a step "forward", "backward", "optimiser" or a call's axis; in a trace "compute" or a call's collective; and
    /// "host" for what is neither a GPU's work nor a call.
    std::string_view kind;
    std::string text;
  };

  struct Task {
    int activity = 0;
    TaskTimes times;
    bool is_critical = false;  ///< It is in the chain of waits that led to the end.
  };

  /// A stage of a pipeline, or a rank of a trace. Tasks that take no time are in neither list.
  struct Track {
    std::string name;
    GpuWork work;
  };

  std::vector<Activity> activities;
  std::vector<Task> tasks;
  std::vector<Track> tracks;
  std::vector<Duration> busy;  ///< For each arc of the network, how long it would be full.
  Duration end;
  std::string note;  ///< Empty, unless this is not the very run that the result gives.
};

struct NamedRoles {
  std::string job;
  TaskRoles roles;
};

/// Each takes a graph that `timer` has timed.
JobRecording record_steps(const TaskGraph& graph, const GraphTimes& times, CallTimer& timer,
                          std::span<const NamedRoles> jobs);
/// `graph` is the trace's, with any more tasks and waits.
JobRecording record_trace(const TaskGraph& graph, const GraphTimes& times, CallTimer& timer, const Trace& trace);

}  // namespace collsim
