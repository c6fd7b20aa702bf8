// Simulates the usual suspects, and ranks them by how well they fit an abnormal run.
#pragma once

#include "sim/analysis/check/check.h"

namespace collsim::checking {

/// At least one, unless it is normal. Other runs on the same ranks as the `worst`, which is one of `runs`, help to tell
/// causes apart.
std::vector<Lead> diagnose(const Site& site, std::span<const CheckedRun> runs, const CheckedRun& worst);

}  // namespace collsim::checking
