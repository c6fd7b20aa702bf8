// Finds the members, transfers and resources that behave alike, by colour refinement.
#pragma once

#include <optional>

#include "sim/engine/shortcuts/transfer_graph.h"

namespace collsim {

/// Things of one class have as many neighbours of each class as each other, so they do the same at the same time.
struct Symmetry {
  Classes members;
  Classes resources;
  Classes transfers;
};

/// Gives nothing if the members don't fold at least in half, or if finding out would take more than `passes_allowed`
/// and more than about a second.
std::optional<Symmetry> find_symmetry(const TransferGraph& graph, int passes_allowed);

/// Coarser classes, by who waits for whom and how fast each transfer can go, but not by whom it shares a resource with.
/// A class of resources is those that have the same classes of users.
std::optional<Symmetry> find_roles(const TransferGraph& graph);

}  // namespace collsim
