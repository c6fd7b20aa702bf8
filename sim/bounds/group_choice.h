// Which of many groups get a bound.
#pragma once

#include <span>
#include <vector>

#include "sim/core/ids.h"
#include "sim/routing/arc_graph.h"

namespace collsim {

/// Places in `groups`, in order. Any one group's bound holds for the whole run, and each takes a pass over the network.
/// So this is all of them while that is cheap, and otherwise the first few and those nearest the worst faults.
std::vector<int> groups_worth_bounding(const ArcGraph& graph, std::span<const std::vector<Rank>> groups);

}  // namespace collsim
