// Algorithms that run along rings found in the graph.
#pragma once

#include "sim/algorithms/job.h"

namespace collsim {

/// Runs the pattern round a ring for each of the job's channels. The root is member 0 of each.
Plan on_rings(const Job& job, const Pattern& pattern);

/// As many rings as the graph has room for side by side: one for each NIC of a node, or each link of a mesh.
Plan multi_ring_all_reduce(const Job& job);

/// Chunks follow each other along a ring that is cut open at the root.
Plan chain_broadcast(const Job& job);
Plan chain_reduce(const Job& job);

}  // namespace collsim
