// All-reduces in which switches make the sums and the copies. Each is a pipeline.
#pragma once

#include "sim/algorithms/job.h"

namespace collsim {

/// The switches sum each block for its owner, and multicast the result.
Plan nvls_all_reduce(const Job& job);

/// That inside each node, with a double binary tree along each rail.
Plan nvls_tree_all_reduce(const Job& job);

/// Direct inside each node, and the network's switches sum along each rail.
Plan collnet_all_reduce(const Job& job);

}  // namespace collsim
