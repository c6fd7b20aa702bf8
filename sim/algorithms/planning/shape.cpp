#include "sim/algorithms/planning/shape.h"

#include <algorithm>
#include <cmath>

namespace collsim {
namespace {

bool are_linked(const Network& network, Rank a, Rank b) {
  return std::ranges::binary_search(network.to_ranks(a), b, {}, &Exit::to);
}

/// The length of the lines whose ranks lie `stride` apart. It is judged by all of them, so that a cut link or two can't
/// hide it: a line ends at the first place where most have no link onwards.
int line_length(const Network& network, std::span<const Rank> group, int stride) {
  const int most = static_cast<int>(group.size()) / stride;
  for (int length = 2; length < most; ++length) {
    if (most % length != 0) continue;
    int onwards = 0;
    for (int line = 1; line < most / length; ++line) {
      const int first = line * length * stride;
      onwards += are_linked(network, group[first - stride], group[first]) ? 1 : 0;
    }
    if (2 * onwards < most / length - 1) return length;
  }
  return most;
}

View view_of(const Shape& shape, std::span<const Rank> group, std::size_t first_axis, int direction) {
  std::vector<int> strides{1};
  for (const int size : shape.dimensions) strides.push_back(strides.back() * size);

  View view;
  std::vector<int> positions{0};
  for (std::size_t turn = 0; turn < shape.dimensions.size(); ++turn) {
    const std::size_t axis = (first_axis + turn) % shape.dimensions.size();
    const int size = shape.dimensions[axis];
    view.dimensions.push_back(size);
    const std::vector<int> slice = positions;
    for (int step = 1; step < size; ++step) {
      for (const int position : slice) positions.push_back(position + (size + direction * step) % size * strides[axis]);
    }
  }
  for (const int position : positions) view.ranks.push_back(group[position]);
  return view;
}

}  // namespace

Shape shape_of(const Network& network, std::span<const Rank> group) {
  const int p = static_cast<int>(group.size());
  if (p == 1 || network.to_ranks(group.front()).empty()) {
    auto side = static_cast<int>(std::sqrt(p));
    while (p % side != 0) --side;
    return {{side, p / side}};
  }
  Shape shape{.is_wired = true};
  for (int stride = 1; stride < p; stride *= shape.dimensions.back())
    shape.dimensions.push_back(line_length(network, group, stride));
  return shape;
}

std::vector<View> views_of(const Shape& shape, std::span<const Rank> group) {
  if (!shape.is_wired) return {view_of(shape, group, 0, 1)};
  std::vector<View> views;
  for (std::size_t axis = 0; axis < shape.dimensions.size(); ++axis) {
    for (const int direction : {1, -1}) views.push_back(view_of(shape, group, axis, direction));
  }
  return views;
}

}  // namespace collsim
