// The answer of `check`.
#pragma once

#include <string>

#include "sim/analysis/check/check.h"
#include "sim/report/format.h"

namespace collsim {

std::string report_check(const checking::Check& check, Format format);

}  // namespace collsim
