// Runs a schedule event by event.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "sim/core/units.h"
#include "sim/cost/pricer.h"
#include "sim/engine/observer.h"
#include "sim/engine/shortcuts/batching.h"
#include "sim/schedule/schedule.h"

namespace collsim {

/// What one member did in one lane.
struct LaneTimes {
  Duration busy;  ///< With transfers holding it, and not waiting for data.
  Duration end;   ///< Of its last transfer.
};

struct Outcome {
  Duration time;               ///< Of the last delivery or reduction.
  std::int64_t transfers = 0;  ///< One that is relayed counts once, as does a multicast or a sum in the switches.
  std::vector<std::string> shortcuts;
  std::vector<Duration> trials;  ///< If there were several, their times in order of length; `time` is the median.
  std::int64_t simulated = 0;    ///< The transfers that the engine went through to find this, in all its attempts.
};

/// Is told now and then how many more transfers have been simulated. It may throw, to stop the simulation.
using Reporter = std::function<void(std::int64_t transfers)>;

/// Those who want to know how a simulation goes.
struct Audience {
  Reporter report;
  Observer* observer = nullptr;
  std::vector<LaneTimes>* lane_times = nullptr;  ///< Is filled in, by part, lane and member.
};

/// `background` holds ranges of the schedule's last parts. Each starts again whenever it ends, until the other parts
/// have ended, and the outcome is of those alone.
Outcome simulate_every_event(const Schedule& schedule, Pricer& pricer, const Audience& audience = {},
                             Batching* batching = nullptr, std::span<const IndexRange> background = {});

}  // namespace collsim
