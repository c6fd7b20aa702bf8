// Runs a schedule event by event.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/core/progress.h"
#include "sim/core/random.h"
#include "sim/core/units.h"
#include "sim/engine/observer.h"
#include "sim/routing/network.h"
#include "sim/schedule/schedule.h"

namespace collsim {

struct Outcome {
  Duration time;               ///< Of the last delivery or reduction.
  std::int64_t transfers = 0;  ///< One that is relayed counts once, as does a multicast or a sum in the switches.
  std::vector<std::string> shortcuts;
};

struct SimulationSettings {
  Seed seed = 0;                 ///< For `ecmp` routing.
  Progress* progress = nullptr;  ///< Is told of each transfer.
  Observer* observer = nullptr;
};

Outcome simulate_every_event(const Network& network, const Schedule& schedule, const SimulationSettings& settings = {});

}  // namespace collsim
