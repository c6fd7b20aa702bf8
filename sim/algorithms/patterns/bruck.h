// Each member sends to those 1, 2, 4, ... places away round a ring: ⌈log2 p⌉ steps for any p.
#pragma once

#include "sim/schedule/pattern.h"

namespace collsim {

/// Nearest first (Bruck, Ho, Kipnis, Upfal and Weathersby, 1997).
Pattern bruck_all_gather(int p);

/// Farthest first, so that the long hops carry least: Parallel Aggregated Trees (Jeaugey, 2025), with no limit on
/// buffers.
Pattern pat_all_gather(int p);

/// Everyone hears from everyone, at first or second hand (Hensgen, Finkel and Manber, 1988).
Pattern dissemination_barrier(int p);

}  // namespace collsim
