// Simulates the first chunks of a pipeline, and carries on in a straight line.
#pragma once

#include <optional>

#include "sim/engine/shortcuts/trials.h"

namespace collsim {

/// Where the limits of the pace are close, it is known. Where they are not, lanes that contend can drift into another
/// rhythm at any time, and only if `trusts_trials` is the pace taken from how the trials go.
///
/// Every part has as many chunks, and every step is steady. Gives nothing if no pace shows.
std::optional<Outcome> extrapolate_chunks(const Schedule& schedule, Pricer& pricer, bool trusts_trials,
                                          TrialRunner& runner);

}  // namespace collsim
