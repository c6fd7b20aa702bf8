// The sizes of an uneven all-to-all.
#pragma once

#include <algorithm>
#include <vector>

#include "sim/core/units.h"

namespace collsim {

/// Whole bytes from each position in the group to each, row by row. What a rank sends to itself costs nothing.
struct SizeMatrix {
  int ranks = 0;
  std::vector<Bytes> sizes;

  Bytes at(int from, int to) const { return sizes[static_cast<std::size_t>(from) * ranks + to]; }

  /// The collective's size: the most that one rank sends, its own block included.
  Bytes largest_row() const {
    Bytes largest;
    for (int from = 0; from < ranks; ++from) {
      Bytes row;
      for (int to = 0; to < ranks; ++to) row += at(from, to);
      largest = std::max(largest, row);
    }
    return largest;
  }
};

}  // namespace collsim
