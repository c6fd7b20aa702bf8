// How large a schedule in a file may be.
#pragma once

#include <cstdint>

#include <fmt/core.h>

#include "sim/core/error.h"
#include "sim/core/units.h"

namespace collsim {

inline constexpr Bytes most_schedule_bytes = 1_GiB;
inline constexpr std::int64_t most_transfers_in_a_file = 4'000'000;
/// Of one buffer, over all the ranks. The verifier follows each.
inline constexpr std::int64_t most_slots_verified = 1 << 25;

inline void require_verifiable(std::int64_t ranks, std::int64_t slots, const Location& where) {
  if (ranks * slots <= most_slots_verified) return;
  throw InputError{where, fmt::format("{} ranks with {} slots each are too many to verify; the limit is {} in all",
                                      ranks, slots, most_slots_verified)};
}

}  // namespace collsim
