// Refuses a simulation that can't fit, before it has begun.
#pragma once

#include "sim/schedule/census.h"

namespace collsim {

/// Throws an InputError that says what to change.
void require_memory_for(const Census& census);

}  // namespace collsim
