// Limits on how long one chunk can take once a pipeline is full.
#pragma once

#include <algorithm>

#include "sim/cost/pricer.h"
#include "sim/schedule/schedule.h"

namespace collsim {

struct Pace {
  Duration alone;    ///< The slowest lane needs this long for a chunk even if it shares nothing.
  Duration loaded;   ///< The busiest resource needs this long.
  Duration crowded;  ///< No lane is busy longer, even if all lanes always send at once.

  /// Some lane sends faster than its transfers' later legs, such as reductions, can end. Sharing then delays them all.
  bool piles_up = false;
  bool has_sharing = false;  ///< Some lane, not only the slowest, can be slowed by another.

  /// Whether sharing can't make the slowest lane slower.
  bool is_uncontended() const { return crowded <= alone * 1.001; }
  Duration fastest() const { return std::max(alone, loaded); }
  Duration slowest() const { return piles_up ? Duration::infinite() : std::max(crowded, loaded); }
};

/// Every step must be steady.
Pace pace_of(const Schedule& schedule, Pricer& pricer);

}  // namespace collsim
