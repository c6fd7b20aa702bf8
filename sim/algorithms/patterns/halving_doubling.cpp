#include "sim/algorithms/patterns/halving_doubling.h"

#include "sim/algorithms/patterns/fold.h"
#include "sim/schedule/compose.h"

namespace collsim {

using namespace symbols;

namespace {

/// The farthest partner comes first, so that the largest transfers are the most local. `p` is a power of two.
Pattern doubling_all_gather(int p) {
  Pattern pattern{.members = p, .slots = p};
  for (int distance = p / 2; distance >= 1; distance /= 2) {
    const int stride = 2 * distance;  // By now a member has the blocks of all who are a multiple of this away.
    pattern.step({swap_with(self ^ distance), slots(p / stride, self % stride + item * stride)});
  }
  return pattern;
}

}  // namespace

Pattern rabenseifner_all_reduce(int p) {
  return folded_to_power_of_two(p, [](int power) { return there_and_back(doubling_all_gather(power)); });
}

Pattern recursive_doubling_all_reduce(int p) {
  return folded_to_power_of_two(p, [](int power) {
    Pattern pattern{.members = power};
    for (int distance = 1; distance < power; distance *= 2)
      pattern.step({swap_with(self ^ distance), slot(0), Action::reduce});
    return pattern;
  });
}

Pattern recursive_doubling_all_gather(int p) {
  const FoldedPairs fold{p};
  Pattern doubling{.members = fold.power, .slots = p};
  for (int distance = 1; distance < fold.power; distance *= 2) {
    const Expr first = fold.member_at(self / distance * distance);
    const Expr end = fold.member_at((self / distance + 1) * distance);
    doubling.step({swap_with(self ^ distance), slots(end - first, first + item)});
  }
  if (fold.surplus == 0) return doubling;

  const Pattern hand_in =
      reversed(Pattern{.members = p, .slots = p}.step({fold.to_surplus(), slot(peer)}), Action::copy);
  return then(hand_in, within(fold.remaining(), whole_buffer(p, p), doubling))
      .step({fold.to_surplus(), slots(p - 1, (peer + 1 + item) % p)});
}

}  // namespace collsim
