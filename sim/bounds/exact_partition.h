// The worst partition of all, by maximum flows.
#pragma once

#include "sim/bounds/ceiling.h"

namespace collsim::bounding {

/// For gossip, on small graphs only. It is exact unless switches reduce.
void find_worst_partition(Ceiling& ceiling);

}  // namespace collsim::bounding
