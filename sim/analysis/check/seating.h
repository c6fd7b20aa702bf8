// Which ranks of the topology a logged run used.
#pragma once

#include "sim/analysis/check/trial.h"

namespace collsim::checking {

/// The size of the first group, if the log lists its GPUs with no gap.
std::optional<int> listed_group_size(const LoggedRun& run);

/// Fills in the trial's topology, sizing, nodes and participants from its log. It shares the topology of an `earlier`
/// trial if it can.
void seat(const Site& site, const Reading& reading, std::span<const Trial> earlier, Trial& trial);

}  // namespace collsim::checking
