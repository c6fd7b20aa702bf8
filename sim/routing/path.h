// The arcs that a flow crosses.
#pragma once

#include <vector>

#include "sim/core/units.h"
#include "sim/routing/arc_graph.h"

namespace collsim {

/// The fraction of a flow's bytes that crosses an arc: 1, except under `spray`, or where NIC pins make a
/// path cross it twice.
struct ArcShare {
  ArcId arc = 0;
  double fraction = 1;
};

struct Path {
  std::vector<ArcShare> shares;  ///< Each arc once.
  Duration latency;              ///< Of the slowest branch.
};

}  // namespace collsim
