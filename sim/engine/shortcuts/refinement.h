// Finds the members, transfers and resources that behave alike, by colour refinement.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/engine/shortcuts/transfer_graph.h"

namespace collsim {

/// Classes are numbered in the order of their first items.
struct Classes {
  std::vector<std::int32_t> of;     ///< For each item.
  std::vector<std::int32_t> sizes;  ///< For each class.
};

/// Things of one class have as many neighbours of each class as each other, so they do the same at the same time.
struct Symmetry {
  Classes members;
  Classes resources;
  Classes transfers;
};

/// Gives nothing if the members don't fold at least in half, or if finding out would take more than `passes_allowed`
/// and more than about a second.
std::optional<Symmetry> find_symmetry(const TransferGraph& graph, int passes_allowed);

}  // namespace collsim
