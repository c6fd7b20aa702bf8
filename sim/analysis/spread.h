// How the times of several trials vary.
#pragma once

#include <optional>
#include <span>

#include "sim/core/units.h"

namespace collsim {

struct Spread {
  int trials = 0;
  Duration least;
  Duration p99;  ///< The least that 99% of the trials don't exceed.
  Duration most;
  Duration deviation;  ///< The sample's standard deviation.
};

/// The times are in order of length. Gives nothing for fewer than two.
std::optional<Spread> spread_of(std::span<const Duration> times);

}  // namespace collsim
