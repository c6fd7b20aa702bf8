#include "sim/algorithms/patterns/bruck.h"

#include <algorithm>
#include <bit>

namespace collsim {

using namespace symbols;

Pattern bruck_all_gather(int p) {
  Pattern pattern{.members = p, .slots = p};
  for (int distance = 1; distance < p; distance *= 2) {
    pattern.step({shift(p, -distance), slots(std::min(distance, p - distance), (self + item) % p)});
  }
  return pattern;
}

Pattern pat_all_gather(int p) {
  Pattern pattern{.members = p, .slots = p};
  for (auto distance = static_cast<int>(std::bit_floor(p - 1U)); distance >= 1; distance /= 2) {
    const int stride = 2 * distance;  // By now a member has the blocks of all who are a multiple of this ahead.
    pattern.step({shift(p, -distance), slots((p + distance - 1) / stride, (self + item * stride) % p)});
  }
  return pattern;
}

Pattern dissemination_barrier(int p) {
  Pattern pattern{.members = p};
  for (int distance = 1; distance < p; distance *= 2) pattern.step({shift(p, distance), slot(0), Action::reduce});
  return pattern;
}

}  // namespace collsim
