// Simulates the first chunks of a pipeline, and carries on in a straight line.
#pragma once

#include <optional>

#include "sim/engine/shortcuts/trials.h"

namespace collsim {

/// The trials must run at the upper limit of the pace. Where the lower limit is close, the pace is then known. Where it
/// is not, lanes that contend might yet drift into a faster rhythm; but in a large system all of them would have to,
/// and `trusts_trials` counts on that. A pace anywhere else can hold for a hundred chunks and then change by a tenth.
///
/// Every part has as many chunks, and every step is steady. Gives nothing if no pace shows.
std::optional<Outcome> extrapolate_chunks(const Schedule& schedule, Pricer& pricer, bool trusts_trials,
                                          TrialRunner& runner);

}  // namespace collsim
