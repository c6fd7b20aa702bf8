// Reads a group as a torus.
#pragma once

#include <span>
#include <vector>

#include "sim/core/ids.h"
#include "sim/routing/network.h"

namespace collsim {

/// The group in row-major order, with the first dimension varying fastest.
struct Shape {
  std::vector<int> dimensions;
  bool is_wired = false;  ///< Neighbours along the first dimension have a link of their own.
};

/// Follows the links from the first rank along each dimension in turn. Ranks that have no such links are laid out in
/// the squarest rectangle.
Shape shape_of(const Network& network, std::span<const Rank> group);

/// The same torus, with its axes taken in another order or direction.
struct View {
  std::vector<int> dimensions;
  std::vector<Rank> ranks;
};

/// If the shape is wired, a view that starts with each dimension in each direction, so that copies of an algorithm
/// keep all of a rank's links busy. Otherwise just the one.
std::vector<View> views_of(const Shape& shape, std::span<const Rank> group);

}  // namespace collsim
