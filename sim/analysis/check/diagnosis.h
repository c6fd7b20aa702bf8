// Simulates the usual suspects, and ranks them by how well they fit an abnormal run.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/analysis/check/causes.h"
#include "sim/analysis/check/checked_run.h"

namespace collsim::checking {

/// The form of one cause that fits best.
struct Lead {
  Cause cause = Cause::unexplained;
  std::string text;
  double misfit = 0;             ///< The mean of |log(measured / simulated)|, with more weight where sites agree.
  bool is_in_log = false;        ///< Its debug lines or variables show it.
  std::vector<Cause> ties = {};  ///< The times can't tell it from these.
};

/// At least one, unless it is normal. Other runs on the same ranks as the `worst`, which is one of `runs`, help to tell
/// causes apart.
std::vector<Lead> diagnose(const Site& site, std::span<const CheckedRun> runs, const CheckedRun& worst);

}  // namespace collsim::checking
