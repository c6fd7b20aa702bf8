// Simulates a few rounds of each long repeat, and carries on in a straight line.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "sim/engine/shortcuts/trials.h"

namespace collsim {

/// The rounds of some repeats, by the first step of each.
using RepeatLengths = std::map<std::int32_t, int>;

/// The long repeats, if every part has the same ones, in one lane.
RepeatLengths long_repeats(const Schedule& schedule);

/// Every step must be steady. Gives nothing if no lasting pace shows.
std::optional<Outcome> extrapolate_rounds(const Schedule& schedule, const RepeatLengths& repeats, TrialRunner& runner);

}  // namespace collsim
