// What the healthy machine says of which failures may be alike.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "sim/analysis/faults/failure.h"
#include "sim/analysis/faults/footprint.h"

namespace collsim {

struct Looks {
  Colour kind = 0;          ///< What fails, and how it is built.
  Colour surroundings = 0;  ///< What is near it, and the work that the schedule gives it and its node.
  /// For a part of a node: the failure of the same part in one node, the *probe*, of all that are built alike.
  std::optional<std::size_t> in_probe;
  std::optional<int> node;
};

/// One for each failure.
std::vector<Looks> looks_of(std::span<const Failure> failures, const Topology& topology, const Footprint& footprint);

}  // namespace collsim
