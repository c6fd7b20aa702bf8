// Fits the efficiencies of GPUs to measured training steps.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/workload/workload.h"

namespace collsim {

struct MeasuredStep {
  std::string id;
  std::string source;  ///< Who measured it. Each source counts as much as any other.
  Topology topology;   ///< The job takes all its ranks.
  TrainingJob job;     ///< Its layout is given.
  Duration step;
};

/// It is shared by the machines that have it from one file.
struct FittedFigure {
  std::string name;
  std::string file;
  double value = 0;
};

/// Each is predicted / measured - 1.
struct StepErrors {
  double before = 0;  ///< With the figures that the machine has.
  double fitted = 0;
  double left_out = 0;  ///< With figures that were fitted to the other sources alone.
};

struct StepFit {
  std::vector<FittedFigure> figures;  ///< Each share that the topologies give, and that the steps depend on.
  std::vector<StepErrors> errors;     ///< For each step.
};

/// A step's time is taken to be linear in each cost, and in the reciprocal of each efficiency. That is nearly so; where
/// figures move far, write them to their files and fit again.
StepFit fit_steps(std::span<const MeasuredStep> steps);

}  // namespace collsim
