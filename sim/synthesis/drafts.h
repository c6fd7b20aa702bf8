// The timetables that are worth trying for one job.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sim/synthesis/forecast.h"

namespace collsim::synthesis {

/// The verifier follows each slot across each hop, and a file lists it. So a schedule has at most so many crossings.
inline constexpr std::int64_t most_crossings = 8'000'000;

struct Draft {
  std::string name;
  int family = 0;  ///< Drafts of one family are roundings of one packing.
  std::function<Timetable()> timetable;
  Forecast forecast;
  int slots_a_block = 1;
  bool may_be_cut = true;             ///< Into chunks. Not if its steps are a pipeline already.
  std::optional<Duration> unrounded;  ///< What the busiest resource needs for one byte, with shares as real numbers.
};

/// `bound` is a time for one byte that none can beat. `hops` must outlive the drafts.
std::vector<Draft> drafts_for(const Hops& hops, Collective collective, Duration bound);

}  // namespace collsim::synthesis
