// Which collective a bound is wanted for.
#pragma once

#include <span>

#include "sim/core/ids.h"
#include "sim/schedule/collective.h"
#include "sim/schedule/size_matrix.h"

namespace collsim {

struct BoundQuery {
  Collective collective = Collective::all_reduce;
  std::span<const Rank> group;  ///< Connected, and in the order that send-recv and `matrix` go by.
  Rank root = 0;                ///< A rank of the group, for the collectives that have a root.
  bool in_switches = false;     ///< Whether the algorithm may multicast and reduce in the switches that are able.
  /// For an uneven all-to-all. It is scaled so that its largest row sum is the size.
  const SizeMatrix* matrix = nullptr;
  bool pays_alpha = true;  ///< A library has overheads of its own in place of α, and they may be less.
};

}  // namespace collsim
