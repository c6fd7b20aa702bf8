// Plain transfers that carry no collective's data.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/core/ids.h"
#include "sim/core/units.h"

namespace collsim {

struct TrafficFlow {
  Rank from = 0;
  Rank to = 0;
  Bytes size;
  std::vector<std::int32_t> after;  ///< The indexes of the flows that must end before this one starts.
};

using Traffic = std::vector<TrafficFlow>;

}  // namespace collsim
