// Turns the shares of a packing into whole numbers of equal slots.
#pragma once

#include <bit>
#include <vector>

#include "sim/synthesis/packing.h"

namespace collsim::synthesis {

inline bool is_power_of_two(int count) { return std::has_single_bit(static_cast<unsigned>(count)); }

/// Cuts each block into ever more slots. Each forest balances the load better than those before it; one with a power of
/// two of slots, better than the powers before it.
std::vector<Forest> roundings_of(const Hops& branches, Collective collective, const Packing& packing, int most_slots);

/// What the busiest resource needs for one byte, with no rounding.
Duration busiest_in(const Packing& packing, int resources);

}  // namespace collsim::synthesis
