// Rings through any number of stops, such as the ranks of a torus.
#pragma once

#include <vector>

#include "sim/algorithms/planning/tour.h"

namespace collsim {

/// `count` rings. Each is followed by its reverse, and each such pair keeps to the least strained legs that the search
/// can close a ring on. Where it finds no cycle, the ring has gaps that need a relay.
std::vector<Tour> find_large_rings(const LegGraph& graph, int count);

}  // namespace collsim
