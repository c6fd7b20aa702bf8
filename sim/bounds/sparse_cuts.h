// Cuts that part many pairs of ranks with few links. Finding the worst is NP-hard.
#pragma once

#include "sim/bounds/ceiling.h"

namespace collsim::bounding {

/// Tries every cut of a tiny graph, and likely halves of any other.
void try_sparse_cuts(Ceiling& ceiling);

}  // namespace collsim::bounding
