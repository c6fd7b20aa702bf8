// The speeds that NCCL's search tries for a route (src/graph/search.cc).
#pragma once

#include <span>

#include "sim/libraries/nccl/search/survey.h"

namespace collsim::nccl {

/// Fastest first.
std::span<const Speed> speeds_to_try(int compute_capability, bool uses_network);

/// Climbs `speeds` from `speed`, for as long as it is below `enough` and `fits` allows the next.
template <typename Fits>
Speed raised(Speed speed, std::span<const Speed> speeds, Speed enough, const Fits& fits) {
  for (auto next = speeds.rbegin(); next != speeds.rend() && speed < enough; ++next) {
    if (*next <= speed) continue;
    if (!fits(*next)) break;
    speed = *next;
  }
  return speed;
}

}  // namespace collsim::nccl
