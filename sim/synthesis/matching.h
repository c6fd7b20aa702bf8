// Spreads every member's block by matching links to slots, one step after another.
#pragma once

#include "sim/synthesis/tree.h"

namespace collsim::synthesis {

/// In each step, every member takes in slots that it lacks from those that have them, until the links are full. Steps
/// are as long as they can be while the members with most left to take in stay busy, so latency is paid seldom.
Forest matched_forest(const Hops& branches, int slots_a_block);

}  // namespace collsim::synthesis
