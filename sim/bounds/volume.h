// Bytes times hops, against the capacity of all links.
#pragma once

#include "sim/bounds/ceiling.h"

namespace collsim::bounding {

/// For a pairwise spread, if a search from every rank is affordable.
void try_volume(Ceiling& ceiling);

}  // namespace collsim::bounding
