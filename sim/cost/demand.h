// What a schedule asks of the network, found without running it.
#pragma once

#include <array>

#include "sim/core/random.h"
#include "sim/core/units.h"
#include "sim/routing/network.h"
#include "sim/schedule/schedule.h"

namespace collsim {

/// Time that does not grow with the size, and time that does.
struct Delay {
  Duration latency;
  Duration draining;

  Duration at(double scale) const { return latency + draining * scale; }
  friend Delay operator+(const Delay& a, const Delay& b) { return {a.latency + b.latency, a.draining + b.draining}; }
};

/// Of a schedule that is not cut into chunks. In a very large one only some members are looked at, so these are lower
/// bounds too.
struct Demand {
  Duration busiest;                                  ///< What the busiest arc or reducer needs for all its bytes.
  Duration shortest_latency = Duration::infinite();  ///< Of a transfer, with α and relays.
  Duration longest_latency;
  /// What a lane takes if it never waits and shares nothing: the one with most latency, and the one with most draining.
  std::array<Delay, 2> slowest_lanes;

  /// The schedule can't be faster than this on `scale` times the data in `chunks`, if it passes through `stages`.
  Duration least_time(double scale, int chunks, int stages) const;
};

Demand demand_of(const Network& network, const Schedule& schedule, Seed seed = 0);

}  // namespace collsim
