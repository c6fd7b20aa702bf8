// How big a schedule is once unrolled, counted without unrolling it.
#pragma once

#include <cstdint>

#include "sim/schedule/schedule.h"

namespace collsim {

/// Free transfers are counted too, so each figure may be a little high.
struct Census {
  std::int64_t transfers = 0;
  std::int64_t distinct = 0;        ///< In one round of each step, of one chunk.
  std::int64_t most_in_flight = 0;  ///< If every lane were in its widest step at once.
};

Census census_of(const Schedule& schedule);

}  // namespace collsim
