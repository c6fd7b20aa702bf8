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
  return folded_to_power_of_two(p, [](int power) {
    return then(reversed(doubling_all_gather(power), Action::reduce), doubling_all_gather(power));
  });
}

}  // namespace collsim
