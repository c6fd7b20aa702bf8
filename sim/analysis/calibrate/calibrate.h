// Fits a machine's constants to its own logs.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/analysis/calibrate/evidence.h"
#include "sim/analysis/check/checked_run.h"

namespace collsim::checking {

struct CalibrationSettings {
  /// What it costs for a constant to be a factor of e from the machine's, as an error of every measured point.
  double caution = 0.03;
  std::vector<std::string> constants;  ///< The only ones that may change; all, if there is none.
};

struct CalibratedConstant {
  std::string name;
  double before = 0;
  double after = 0;  ///< To three digits, if it changed.
  Evidence evidence = Evidence::unseen;
};

struct Calibration {
  std::vector<CheckedRun> before;
  std::vector<std::vector<Result>> after;  ///< For each of those.
  std::vector<CalibratedConstant> constants;

  /// Gives it the constants that changed.
  void apply_to(Topology& topology) const;
};

Calibration calibrate(const Site& site, std::span<const LoggedRun> runs, const CalibrationSettings& settings = {});

}  // namespace collsim::checking
