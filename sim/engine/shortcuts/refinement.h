// Finds the members, transfers and resources that behave alike, by colour refinement.
#pragma once

#include <cstdint>
#include <optional>

#include "sim/engine/shortcuts/transfer_graph.h"

namespace collsim {

/// Things of one class have as many neighbours of each class as each other, so they do the same at the same time.
struct Symmetry {
  Classes members;
  Classes transfers;
};

/// Gives nothing if the members don't fold at least in half, or if finding out would take more than `passes_allowed`
/// and more than about a second.
std::optional<Symmetry> find_symmetry(const TransferGraph& graph, int passes_allowed);

/// What members of one role have in common.
enum class Likeness : std::uint8_t {
  waits,  ///< They send the same, and wait for the same roles.
  costs,  ///< And their transfers have the same latencies, top speeds and loads on their busiest resources.
};

/// Coarser classes, which leave out whom a transfer shares its resources with. Gives nothing if there are too many.
std::optional<Symmetry> find_roles(const TransferGraph& graph, Likeness likeness);

}  // namespace collsim
