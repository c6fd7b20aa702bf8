// The channels of a communicator, as NCCL_DEBUG=INFO prints them on its first rank.
#pragma once

#include <string>
#include <vector>

#include "sim/libraries/nccl/search/communicator.h"

namespace collsim::nccl {

/// A `Pattern` line for each graph, `Channel 00/16 : 0 7 6 ...` for each ring, cut short after 20 ranks, one line
/// of `Trees [0] 1/8/-1->0->-1 ...`, and the counts of channels. Ranks have NCCL's numbers.
std::vector<std::string> log_lines(const Communicator& communicator);

}  // namespace collsim::nccl
