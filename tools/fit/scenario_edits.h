// Puts what a fit found into scenario files, and leaves their other lines and their comments as they are.
#pragma once

#include <span>
#include <string>

#include "sim/analysis/fit/fit.h"
#include "sim/topology/topology.h"

namespace collsim {

/// To three significant digits.
std::string rounded_text(const Unknown& unknown);

void write_constant(const std::string& folder, const Unknown& unknown);
void write_likely_ranges(const std::string& folder, const std::string& machine, std::span<const LikelyRange> ranges);

}  // namespace collsim
