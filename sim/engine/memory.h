// Refuses a simulation that can't fit, before it has begun.
#pragma once

#include <cstdint>

#include "sim/core/units.h"
#include "sim/cost/journeys.h"

namespace collsim {

Bytes memory_to_simulate(std::int64_t in_flight, const TypicalTransfer& transfer);
Bytes memory_to_fold(std::int64_t listed, const TypicalTransfer& transfer);

bool fits_in_memory(Bytes needed);
/// Throws an InputError that says what to change.
void require_memory(Bytes needed, std::int64_t in_flight);

}  // namespace collsim
