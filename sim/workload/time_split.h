// Where the time of a step goes.
#pragma once

#include <array>
#include <span>

#include "sim/workload/step_builder.h"

namespace collsim {

inline constexpr auto axes = std::to_array<Named<Axis>>({{"tensor", Axis::tensor},
                                                         {"context", Axis::context},
                                                         {"expert", Axis::expert},
                                                         {"pipeline", Axis::pipeline},
                                                         {"data", Axis::data}});

/// Means over the stages, which add up to the step.
struct StepSplit {
  Duration compute;
  Duration bubble;  ///< Waiting for other stages to compute.
  /// For each axis: waiting for its calls, and what they take from the computation beside them.
  std::array<Duration, axes.size()> exposed;

  Duration& on(Axis axis) { return exposed[static_cast<int>(axis)]; }
  Duration on(Axis axis) const { return exposed[static_cast<int>(axis)]; }
};

/// The mean of a job's first `steps`, which end with the task `last`.
StepSplit split_steps(const TaskGraph& graph, const TaskRoles& roles, std::span<const TaskTimes> times, TaskId last,
                      int steps);

}  // namespace collsim
