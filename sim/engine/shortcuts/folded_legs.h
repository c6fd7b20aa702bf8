// What each class of transfers costs once a schedule is folded.
#pragma once

#include <vector>

#include "sim/cost/pricer.h"
#include "sim/engine/shortcuts/refinement.h"

namespace collsim {

/// One resource stands for each class of them, and bears each class of transfers as many times over as it really does.
/// Those that can never be a bottleneck are left out.
struct FoldedLegs {
  std::vector<Bandwidth> capacities;
  std::vector<Leg> legs;             ///< A waypoint is an index of these.
  std::vector<Waypoint> first_legs;  ///< For each class of transfers.
  int bottlenecks = 0;               ///< How many of the real resources are about as busy as the busiest.
};

/// Where the transfers of a class go through different classes of resources, it goes through them all.
FoldedLegs fold_legs(const TransferGraph& graph, const Symmetry& symmetry);

}  // namespace collsim
