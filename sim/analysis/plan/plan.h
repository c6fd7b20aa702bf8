// How long is a training step, and which layout is best?
#pragma once

#include <vector>

#include "sim/analysis/plan/plan_request.h"
#include "sim/analysis/plan/step_result.h"

namespace collsim {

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
