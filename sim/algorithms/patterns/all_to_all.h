// Each member has a block for every member. Given `sizes`, by member, a slot stands for one of their bytes.
#pragma once

#include "sim/schedule/pattern.h"
#include "sim/schedule/size_matrix.h"

namespace collsim {

Pattern direct_all_to_all(int p, const SizeMatrix* sizes);

/// In round i each member sends to the one i + 1 ahead.
Pattern pairwise_all_to_all(int p, const SizeMatrix* sizes);

/// A block goes its distance in hops of 1, 2, 4, ..., together with the others that need that hop.
Pattern bruck_all_to_all(int p);

/// Inside its node a block first goes to the member on its receiver's rail, so that nothing crosses rails and each pair
/// of nodes swaps one message a rail.
Pattern two_level_all_to_all(int nodes, int node_size, const SizeMatrix* sizes);

}  // namespace collsim
