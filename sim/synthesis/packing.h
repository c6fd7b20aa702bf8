// Shares the data out among spanning trees, so that the busiest resource has as little to do as can be.
#pragma once

#include <vector>

#include "sim/synthesis/tree.h"

namespace collsim::synthesis {

struct SharedTree {
  Tree tree;
  int block = 0;
  std::vector<Load> loads;  ///< If it carried its whole block.
  double share = 0;         ///< Of its block.
};

using Packing = std::vector<SharedTree>;

/// Several packings: the first has the shallowest trees, and the last the most bandwidth. `start` has a tree for each
/// block, and `bound` is a time for one byte that none can beat. The search has a budget in steps.
std::vector<Packing> pack_trees(const Hops& branches, Collective collective, const Forest& start, Duration bound);

}  // namespace collsim::synthesis
