// A logged run, beside the times that were expected of it.
#pragma once

#include <vector>

#include "sim/analysis/check/judgement.h"
#include "sim/analysis/check/trial.h"

namespace collsim::checking {

struct CheckedRun {
  Trial trial;
  std::vector<Result> expected;  ///< For each of its sizes.
  Judgement judgement;
};

/// Simulates each trial, and judges it.
std::vector<CheckedRun> check_runs(std::vector<Trial> trials);

}  // namespace collsim::checking
