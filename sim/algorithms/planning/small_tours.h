// Tours of a few stops, such as the GPUs of one node, by depth-first search.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/algorithms/planning/tour.h"

namespace collsim {

constexpr int most_stops_of_small_tour = 32;

/// A tour for each of `terminals`, which together strain their worst leg as little as the search can manage. A tour is
/// missing where none without a relay was found.
std::vector<std::optional<Tour>> find_small_tours(const LegGraph& graph, std::span<const Terminals> terminals);

}  // namespace collsim
