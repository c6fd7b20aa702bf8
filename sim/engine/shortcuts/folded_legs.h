// What each class of transfers costs once a schedule is folded.
#pragma once

#include <vector>

#include "sim/cost/pricer.h"
#include "sim/engine/shortcuts/colour.h"
#include "sim/engine/shortcuts/transfer_graph.h"

namespace collsim {

/// One resource stands for all that have the same classes of users, and bears each class as many times over as they do.
/// Those that can never be a bottleneck are left out.
struct FoldedLegs {
  std::vector<Bandwidth> capacities;
  std::vector<Leg> legs;             ///< A waypoint is an index of these.
  std::vector<Waypoint> first_legs;  ///< For each class of transfers.
  int bottlenecks = 0;               ///< How many of the real resources are about as busy as the busiest.
};

/// Each class has the longest latencies of its transfers, and meets all the contention that any of them meets. Where
/// they are all alike, that is exact.
FoldedLegs harshest_legs(const TransferGraph& graph, const Classes& transfers);

/// Each class has the shortest latencies of its transfers, and meets only the contention that all of them meet.
FoldedLegs mildest_legs(const TransferGraph& graph, const Classes& transfers);

}  // namespace collsim
