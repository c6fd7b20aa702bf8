// The collectives, and what nccl-tests says about each.
#pragma once

#include <array>
#include <cstdint>

#include "sim/core/names.h"

namespace collsim {

enum class Collective : std::uint8_t { all_reduce, all_to_all };

inline constexpr std::array<Named<Collective>, 2> collective_names{{
    {"all-reduce", Collective::all_reduce},
    {"all-to-all", Collective::all_to_all},
}};

/// Bus bandwidth over algorithm bandwidth, as nccl-tests defines it.
double bus_factor(Collective collective, int rank_count);

}  // namespace collsim
