// Trees that reach every member soon.
#pragma once

#include <span>
#include <vector>

#include "sim/synthesis/tree.h"

namespace collsim::synthesis {

/// `lengths` are by hop, and above 0.
Tree shortest_paths(const Hops& branches, int root, std::span<const double> lengths);

/// For each member, the length of its way from the root.
std::vector<double> distances_along(const Hops& branches, const Tree& tree, std::span<const double> lengths);

/// Hangs members on other parents, while that lowers the sum of the branches' `prices` and the members' distances.
Tree rehung(const Hops& branches, Tree tree, std::span<const double> prices, std::span<const double> lengths);

/// The same branches, from the member that is nearest to the others on average.
Tree centred(const Hops& branches, const Tree& tree);

/// Up to `most` trees of shortest paths, from every root in turn. Where ways tie, each tree of a root takes those that
/// its earlier ones have used least.
std::vector<Tree> equally_short_trees(const Hops& branches, std::span<const double> lengths, int most);

/// One slot a block, on the ways of least latency, and of those the least loaded. An all-reduce meets at the member
/// that is nearest to the farthest.
Forest quickest_forest(const Hops& branches, Collective collective);

}  // namespace collsim::synthesis
