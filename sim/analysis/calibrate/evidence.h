// Which constants the measurements pin down.
#pragma once

#include <span>
#include <vector>

#include "sim/analysis/calibrate/calibrate.h"
#include "sim/analysis/fit/fit.h"

namespace collsim::checking {

/// One for each unknown. The curves must have just been fitted, and are left as they were.
std::vector<Evidence> evidence_for(std::span<const Unknown> unknowns, std::span<Curve* const> curves);

}  // namespace collsim::checking
