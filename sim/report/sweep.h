// The outcomes of a sweep as a table, JSON or CSV.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "sim/analysis/sweep/designs.h"
#include "sim/analysis/sweep/outcome.h"
#include "sim/report/format.h"
#include "sim/report/wishes.h"

namespace collsim {

/// For the `machine_of` a design, the machines whose prices it may fall back on, nearest first.
using Bases = std::map<std::string, std::vector<std::string>>;

struct SweepReport {
  std::string text;
  bool found_nothing = false;  ///< Every design failed, or missed a target.
};

/// There is an outcome for each design. If all failed for one reason, that is thrown as an InputError.
SweepReport report_sweep(const Designs& designs, std::span<const DesignOutcome> outcomes, const Wishes& wishes,
                         Format format, const Bases& bases = {});

}  // namespace collsim
