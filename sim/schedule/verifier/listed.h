// Proves that a listing computes its collective.
#pragma once

#include <optional>

#include "sim/schedule/listing.h"
#include "sim/schedule/verifier/buffers.h"

namespace collsim {

/// Runs the steps in order. As the waits follow from the slots, any timing gives the same result: no lane can wait for
/// ever, and the only race is between two writes of one step. The goal must be well formed.
std::optional<Flaw> verify(const Listing& listing, const Goal& goal, const Terms& terms = plain_terms);

}  // namespace collsim
