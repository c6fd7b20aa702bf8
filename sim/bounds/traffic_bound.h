// A time that no routing of some traffic can beat.
#pragma once

#include "sim/bounds/bounds.h"
#include "sim/schedule/traffic.h"

namespace collsim {

/// The larger of what the busiest rank's links need, and of the longest chain of flows that wait for each other, each
/// at the full rate of its two ranks.
Bound traffic_bound(const Network& network, const Traffic& traffic);

}  // namespace collsim
