// The machine and the size for which tests work out closed forms.
#pragma once

#include "tests/support/graphs.h"

namespace collsim::closed_form {

inline constexpr Bytes size = 240_MiB;
inline constexpr Duration a = 3_us + 2 * 1_us;  // α and two links.
inline constexpr Duration b = size / 50_GBps;   // Nβ
inline constexpr Duration g = size / 400_GBps;  // Nγ

inline Topology one_switch(int ranks) {
  Topology topology = star(ranks, 50_GBps, 1_us);
  topology.cost = {.alpha = 3_us, .reduce_rate = 400_GBps};
  return topology;
}

}  // namespace collsim::closed_form
