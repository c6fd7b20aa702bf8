// Which constants the measurements pin down.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/analysis/fit/fit.h"
#include "sim/core/names.h"

namespace collsim::checking {

/// How much the logs say about a constant.
enum class Evidence : std::uint8_t {
  fixed,   ///< They pin it down.
  loose,   ///< It moves their times, but so little, or so much like another, that its old value still counts.
  unseen,  ///< It moves none of their times, and stays as it was.
};

inline constexpr auto evidence_names = std::to_array<Named<Evidence>>(
    {{"fixed", Evidence::fixed}, {"loose", Evidence::loose}, {"unseen", Evidence::unseen}});

/// One for each unknown. The curves must have just been fitted, and are left as they were.
std::vector<Evidence> evidence_for(std::span<const Unknown> unknowns, std::span<Curve* const> curves);

}  // namespace collsim::checking
