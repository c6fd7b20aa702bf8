// Simulates a few rounds of each long repeat, and carries on in a straight line.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "sim/engine/shortcuts/trials.h"

namespace collsim {

/// The rounds of some repeats, by the first step of each.
using RepeatLengths = std::map<std::int32_t, int>;

bool has_one_lane(const Schedule& schedule);

/// The long repeats, if every part has the same ones, in its first lane, and none in the others.
RepeatLengths long_repeats(const Schedule& schedule);

Schedule with_lengths(Schedule schedule, const RepeatLengths& lengths);

/// Lanes that hold each other up can drift into another rhythm at any time, so their pace is taken from the trials only
/// if `trusts_trials`. Every step must be steady. Gives nothing if no lasting pace shows.
std::optional<Outcome> extrapolate_rounds(const Schedule& schedule, const RepeatLengths& repeats, Pricer& pricer,
                                          bool trusts_trials, TrialRunner& runner);

}  // namespace collsim
