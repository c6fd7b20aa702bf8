#include "sim/algorithms/patterns/ring.h"

#include "sim/schedule/compose.h"

namespace collsim {

using namespace symbols;

namespace {

/// Each member passes on the block that it got in the round before, starting with its own.
Pattern pass_blocks_round(int p, int direction) {
  return Pattern{.members = p, .slots = p}.repeat(p - 1, {shift(p, direction), slot((self - direction * round) % p)});
}

}  // namespace

Pattern ring_all_gather(int p) { return pass_blocks_round(p, 1); }

// Reversing a pattern turns it round, so start from the opposite direction: both phases then use the same links.
Pattern ring_reduce_scatter(int p) { return reversed(pass_blocks_round(p, -1), Action::reduce); }

Pattern ring_all_reduce(int p) { return then(ring_reduce_scatter(p), ring_all_gather(p)); }

}  // namespace collsim
