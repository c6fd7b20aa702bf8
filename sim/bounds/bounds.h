// Times that no algorithm can beat. docs/bounds.md has the proofs.
#pragma once

#include <cstdint>
#include <string>

#include "sim/bounds/query.h"
#include "sim/core/units.h"
#include "sim/routing/network.h"

namespace collsim {

enum class BoundKind : std::uint8_t {
  latency,    ///< News must travel between two ranks.
  cut,        ///< So many bytes must enter or leave one set of devices.
  partition,  ///< So many bytes must pass between several sets, in all.
  volume,     ///< So many bytes must each cross so many links.
};

struct Bound {
  Duration time;
  BoundKind kind = BoundKind::latency;
  std::string reason;  ///< One clause, such as "the 6 links into rank 0 must carry 7/8 of the buffer".
};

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
