// The cheapest spanning tree of a directed graph.
#pragma once

#include <span>

#include "sim/synthesis/tree.h"

namespace collsim::synthesis {

/// The tree with the least sum of `costs`, which are by hop (Chu and Liu, 1965; Edmonds, 1967).
Tree cheapest_tree(const Hops& branches, int root, std::span<const double> costs);

}  // namespace collsim::synthesis
