// Times that no algorithm can beat. docs/bounds.md has the proofs.
#pragma once

#include "sim/bounds/bound.h"
#include "sim/bounds/query.h"
#include "sim/core/units.h"
#include "sim/routing/network.h"

namespace collsim {

/// The constructor does all the work, once for all sizes, and keeps nothing of its arguments.
class Bounds {
 public:
  Bounds(const Network& network, const BoundQuery& query);

  /// The largest bound at a size, as nccl-tests means it.
  /// Over several `calls` in a row it bounds their mean: all their bytes must pass, but their latencies may overlap.
  Bound at(Bytes size, int calls = 1) const;

 private:
  Bound latency_;
  Bound one_byte_;  ///< The largest of the bounds that grow with the size.
};

}  // namespace collsim
