// Plain transfers that carry no collective's data.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/core/ids.h"
#include "sim/core/units.h"
#include "sim/schedule/schedule.h"

namespace collsim {

struct TrafficFlow {
  Rank from = 0;
  Rank to = 0;
  Bytes size;
  std::vector<std::int32_t> after;  ///< The indexes of the flows that must end before this one starts.
};

using Traffic = std::vector<TrafficFlow>;

/// Gives each flow a lane of its own, so that only `after` orders them. `ranks`, which may relay, are sorted and
/// include every sender and receiver.
Schedule schedule_of(const Traffic& traffic, const std::vector<Rank>& ranks);

}  // namespace collsim
