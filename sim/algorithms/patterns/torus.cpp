#include "sim/algorithms/patterns/torus.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "sim/algorithms/patterns/ring.h"
#include "sim/schedule/compose.h"

namespace collsim {

using namespace symbols;

namespace {

int product(const std::vector<int>& dimensions) {
  return std::reduce(dimensions.begin(), dimensions.end(), 1, std::multiplies{});
}

/// One dimension of a Swing all-gather, as it goes along.
struct SwingAxis {
  int size = 1;
  int stride = 1;
  std::vector<int> held{0};  ///< How far away the owners are of the blocks that a member has.

  /// Even members swing one way and odd ones the other.
  Expr coordinate_at(const Expr& distance) const {
    const Expr own = self / stride % size;
    return (own + (1 - own % 2 * 2) * distance) % size;
  }
};

Payload blocks_held(const std::vector<SwingAxis>& axes) {
  int count = 1;
  Expr index;
  for (const SwingAxis& axis : axes) {
    const auto choices = static_cast<int>(axis.held.size());
    index = index + axis.coordinate_at(Table{axis.held}[item / count % choices]) * axis.stride;
    count *= choices;
  }
  return slots(count, index);
}

Pattern swing_all_gather(const std::vector<int>& dimensions) {
  std::vector<SwingAxis> axes;
  axes.reserve(dimensions.size());
  int p = 1;
  for (const int size : dimensions) axes.push_back({size, std::exchange(p, p * size)});

  std::vector<int> distances;  // The sums of 1, -2, 4, -8, ...
  for (int reach = 2, distance = 1; reach <= std::ranges::max(dimensions); reach *= 2, distance = 1 - 2 * distance) {
    distances.push_back(distance);
  }

  Pattern pattern{.members = p, .slots = p};
  for (auto level = std::ssize(distances) - 1; level >= 0; --level) {
    for (SwingAxis& axis : axes) {
      if (axis.size < 2 << level) continue;
      const Expr partner = self + (axis.coordinate_at(distances[level]) - axis.coordinate_at(0)) * axis.stride;
      pattern.step({swap_with(partner), blocks_held(axes)});
      for (const int distance : std::vector{axis.held}) axis.held.push_back(distances[level] - distance);
    }
  }
  return pattern;
}

}  // namespace

Pattern bucket_all_reduce(const std::vector<int>& dimensions) {
  const int p = product(dimensions);
  Pattern pattern{.members = p, .slots = p};
  int stride = 1;
  for (const int size : dimensions) {
    // Each dimension wraps those before it, and works on the blocks of all the members that they span.
    const int span = stride * size;
    const Teams lines = strided_teams(p, size, stride);
    const SlotMap spanned{
        p, stride, [=](const Expr& slot, const Expr& part) { return self / span * span + slot * stride + part; }};
    pattern = then(then(within(lines, spanned, ring_reduce_scatter(size)), pattern),
                   within(lines, spanned, ring_all_gather(size)));
    stride = span;
  }
  return pattern;
}

Pattern swing_all_reduce(const std::vector<int>& dimensions) { return there_and_back(swing_all_gather(dimensions)); }

}  // namespace collsim
