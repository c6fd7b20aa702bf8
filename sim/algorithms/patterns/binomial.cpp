#include "sim/algorithms/patterns/binomial.h"

#include <bit>
#include <functional>

#include "sim/algorithms/patterns/ring.h"
#include "sim/schedule/compose.h"

namespace collsim {

using namespace symbols;

namespace {

/// The receiver at a `distance` heads the subtree of the next `distance` members.
Pattern down_binomial_tree(int p, int slot_count, const std::function<Payload(int distance)>& payload) {
  Pattern pattern{.members = p, .slots = slot_count};
  for (auto distance = static_cast<int>(std::bit_floor(p - 1U)); distance >= 1; distance /= 2) {
    const int stride = 2 * distance;
    const Expr sends = equal(self % stride, 0) * (self < p - distance);
    pattern.step({only_if(sends, shift(p, distance)), payload(distance)});
  }
  return pattern;
}

}  // namespace

Pattern binomial_broadcast(int p) {
  return down_binomial_tree(p, 1, [](int /*distance*/) { return slot(0); });
}

Pattern binomial_scatter(int p) {
  return down_binomial_tree(p, p, [=](int distance) { return slots(smaller(distance, p - peer), peer + item); });
}

Pattern scatter_all_gather_broadcast(int p) { return then(binomial_scatter(p), ring_all_gather(p)); }

Pattern reduce_scatter_gather_reduce(int p) {
  return then(ring_reduce_scatter(p), reversed(binomial_scatter(p), Action::copy));
}

}  // namespace collsim
