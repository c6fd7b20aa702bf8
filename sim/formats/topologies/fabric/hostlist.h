// Slurm's lists of names, such as `n[001-003,7],login`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/core/error.h"

namespace collsim::importing {

/// A range is padded with zeros as its lower bound is, and several brackets in one name multiply.
std::vector<std::string> expand_hostlist(std::string_view list, const Location& where);

}  // namespace collsim::importing
