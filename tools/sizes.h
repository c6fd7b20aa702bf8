// The sizes to simulate: a list, or a sweep in the manner of nccl-tests.
#pragma once

#include <vector>

#include "sim/core/units.h"
#include "tools/command.h"

namespace collsim {

OptionGroup size_options();
/// At least one. With no option, 1 KiB to 1 GiB, doubling.
std::vector<Bytes> read_sizes(const Arguments& arguments);

}  // namespace collsim
