// The cuts and partitions that a network's own hierarchy suggests.
#pragma once

#include "sim/bounds/ceiling.h"

namespace collsim::bounding {

/// Tries single ranks, scale-up domains, nodes, leaves, pods and so on, in a few passes over the graph.
void try_levels(Ceiling& ceiling);

}  // namespace collsim::bounding
