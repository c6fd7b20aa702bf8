// Simulates the first chunks of a pipeline, and carries on in a straight line.
#pragma once

#include <optional>

#include "sim/engine/shortcuts/trials.h"

namespace collsim {

/// Gives nothing unless the limits on the pace meet, and trials confirm it. A pace between them can hold for a hundred
/// chunks and then change by a tenth. Every part has as many chunks, and every step is steady.
std::optional<Outcome> extrapolate_chunks(const Schedule& schedule, Pricer& pricer, TrialRunner& runner);

}  // namespace collsim
