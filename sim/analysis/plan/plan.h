// How long is a training step, and which layout is best?
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/analysis/placement.h"
#include "sim/workload/memory.h"
#include "sim/workload/time_split.h"
#include "sim/workload/workload.h"

namespace collsim {

struct PlanRequest {
  Workload workload;
  std::vector<Rank> ranks;             ///< Those that jobs are placed on, in order; none means all that work.
  std::optional<Placement> placement;  ///< Of whole nodes. By default the workload's, or else packed.
  int most_layouts = 5;                ///< That a search gives.
  LibraryOptions library;
  SimulationOptions options;
};

struct StepResult {
  std::string job;
  Training training;  ///< With nothing left open.
  Duration step;
  StepSplit split;
  GpuMemory memory;
  double mfu = 0;  ///< The model's FLOPs, over what the GPUs could do at their peak for its dtype.
  std::optional<double> tokens;
  std::optional<Duration> alone;  ///< Where there are several jobs: its step without the others.

  double tokens_per_second() const { return training.step_tokens() / step.value(); }
  std::optional<double> days() const {
    constexpr double seconds_a_day = 86'400;
    return tokens ? std::optional{*tokens / tokens_per_second() / seconds_a_day} : std::nullopt;
  }
};

struct TrainingPlan {
  /// For one job, its layout or the best that were found, fastest first. For several, one each, in their order.
  std::vector<StepResult> results;
  int layouts_that_fit = 0;  ///< These two are 0 if there was no search.
  int layouts_simulated = 0;
};

struct JobRecording;

/// Throws an InputError, with what to change, if a layout does not divide or does not fit in memory. Fills in
/// `recording`, if there is one, with a step of the best layout or the steps of all the jobs.
TrainingPlan plan_training(const Topology& topology, const PlanRequest& request, JobRecording* recording = nullptr);

}  // namespace collsim
