// A ring that is used in both directions: each block goes half way round to the left, and half way round to the right.
#pragma once

#include "sim/algorithms/ring_algorithms.h"
#include "sim/schedule/compose.h"

namespace collsim {

inline Pattern two_way_ring_all_gather(int p) {
  using namespace symbols;
  // In each direction, a member passes on the block that came from behind it, starting with its own.
  const Send right{shift(p, 1), slot((self - round) % p)};
  const Send left{shift(p, -1), slot((self + round) % p)};
  const int rounds = (p - 1) / 2;

  Pattern pattern{.members = p, .slots = p};
  pattern.lanes.back().push_back(Repeat{rounds, {Step{{right, left}}}});
  // In an even ring the opposite member is as far one way as the other, so its block comes from one side only.
  if (p % 2 == 0) pattern.step({shift(p, 1), slot((self - rounds) % p)});
  return pattern;
}

inline Pattern two_way_ring_reduce_scatter(int p) { return reversed(two_way_ring_all_gather(p), Action::reduce); }

inline Pattern two_way_ring_all_reduce(int p) {
  return then(two_way_ring_reduce_scatter(p), two_way_ring_all_gather(p));
}

inline Plan plan_two_way_ring(const Job& job) { return on_rings(job, two_way_ring_all_reduce(job.size())); }

}  // namespace collsim
