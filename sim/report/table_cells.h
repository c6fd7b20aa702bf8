// Times and rates as tables show them: with two decimals, in the unit that the column's heading names.
#pragma once

#include <string>

#include <fmt/core.h>

#include "sim/core/units.h"

namespace collsim {

inline std::string microseconds_cell(Duration time) { return fmt::format("{:.2f}", in_microseconds(time)); }

/// In GB/s.
inline std::string rate_cell(Bandwidth rate) { return fmt::format("{:.2f}", in_gigabytes_per_second(rate)); }

}  // namespace collsim
