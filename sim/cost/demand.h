// What a schedule asks of the network, found without running it.
#pragma once

#include "sim/core/units.h"
#include "sim/routing/network.h"
#include "sim/schedule/schedule.h"

namespace collsim {

struct Demand {
  Duration busiest;          ///< The time that the busiest arc or reducer needs for all its bytes.
  Duration longest_latency;  ///< Of one transfer, α and relays included.
};

Demand demand_of(const Network& network, const Schedule& schedule);

}  // namespace collsim
