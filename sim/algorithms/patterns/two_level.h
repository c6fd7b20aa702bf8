// Any pattern inside nodes, with any pattern between them. The members of a node are numbered together, and those at
// one position in every node make a rail.
#pragma once

#include <vector>

#include "sim/schedule/compose.h"

namespace collsim {

/// Gathers along each rail first, so that a node's links carry each block once.
Pattern two_level_all_gather(const Pattern& node_all_gather, const Pattern& rail_all_gather);

/// A reduce-scatter in each node, an all-reduce of each block along its rail, and an all-gather in each node.
///
/// Where nodes differ in size, the members that are left over are guests, numbered after all the others. A guest hands
/// its blocks to their owners in its node, and gets the sums back. `guests` has each one's node, in ascending order.
Pattern two_level_all_reduce(const Pattern& node_all_gather, const Pattern& rail_all_reduce,
                             const std::vector<int>& guests, Join join);

}  // namespace collsim
