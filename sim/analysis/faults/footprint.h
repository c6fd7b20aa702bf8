// The marks that a schedule leaves on a network, found without running it.
#pragma once

#include <vector>

#include "sim/core/random.h"
#include "sim/engine/shortcuts/colour.h"
#include "sim/routing/network.h"
#include "sim/schedule/schedule.h"

namespace collsim {

struct Footprint {
  /// For each rank, whom it sends to and hears from, and so on outward. Ranks at one level of a tree have one role.
  std::vector<Colour> roles;
  /// For each link, how busy its two directions are.
  std::vector<Colour> loads;
  /// Of every transfer's role, latency and speed alone, and of how busy its busiest resource is.
  Colour whole = 0;
};

/// Throws an InputError if the schedule can't be routed.
Footprint footprint_of(const Network& network, const Schedule& schedule, Seed seed);

}  // namespace collsim
