// The sizes to simulate: a list, or a sweep in the manner of nccl-tests.
#pragma once

#include <vector>

#include "sim/core/units.h"
#include "tools/command.h"

namespace collsim {

OptionGroup size_options();
/// None if no option gives any.
std::vector<Bytes> read_sizes(const Arguments& arguments);

/// 1 KiB to 1 GiB, doubling.
std::vector<Bytes> default_sweep();
/// Each list has commas between its sizes.
std::vector<Bytes> listed_sizes(const std::vector<Value>& lists);

}  // namespace collsim
