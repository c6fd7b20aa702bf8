// How long news takes between the farthest ranks that must hear from each other.
#pragma once

#include "sim/bounds/bound.h"
#include "sim/bounds/graph.h"
#include "sim/bounds/needs.h"

namespace collsim::bounding {

/// Exact for a collective with a root, and on small graphs. On others it is the farthest pair that two sweeps find.
Bound latency_bound(const Graph& graph, const Needs& needs, Duration alpha);

}  // namespace collsim::bounding
