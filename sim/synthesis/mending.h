// Evens out what rounding has left uneven, a slot and a branch at a time.
#pragma once

#include "sim/synthesis/tree.h"

namespace collsim::synthesis {

/// Takes single slots off the busiest resource, by hanging one member on another parent for just that slot. The forest
/// gets no higher.
Forest mended(const Hops& branches, Collective collective, Forest forest);

}  // namespace collsim::synthesis
