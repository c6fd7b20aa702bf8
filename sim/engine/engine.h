// Times a schedule on a network. It knows no collective and no algorithm, and never reads a slot.
#pragma once

#include <cstdint>

#include "sim/core/random.h"
#include "sim/core/units.h"
#include "sim/routing/network.h"
#include "sim/schedule/schedule.h"

namespace collsim {

struct Outcome {
  Duration time;               ///< Of the last delivery or reduction.
  std::int64_t transfers = 0;  ///< Sends between ranks; one that is relayed counts once.
};

/// The ranks of the schedule's channels may relay for each other. `seed` feeds `ecmp` routing.
Outcome simulate(const Network& network, const Schedule& schedule, Seed seed = 0);

}  // namespace collsim
