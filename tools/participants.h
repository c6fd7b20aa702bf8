// The options that say which ranks take part, and in which order.
#pragma once

#include "sim/analysis/request.h"
#include "sim/topology/topology.h"
#include "tools/command.h"

namespace collsim {

inline constexpr Option root_option{"root", "N", "the root's position in its group, from 0 (default: 0)", 'r'};

OptionGroup rank_options();
/// `request` has its collective and its seed.
Participants read_participants(const Arguments& arguments, const Topology& topology, const RunRequest& request);

}  // namespace collsim
