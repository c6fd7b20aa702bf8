// What holds a group of ranks together.
#pragma once

#include <span>
#include <vector>

#include "sim/core/ids.h"
#include "sim/routing/arc_graph.h"
#include "sim/routing/lists.h"

namespace collsim {

/// Marks the devices that the group's data may pass through: its own ranks, and all that are not ranks.
std::vector<bool> devices_open_to(const ArcGraph& graph, std::span<const Rank> group);

/// Splits `group` into the sets that NVLink or HCCS joins, directly or through ranks of the group. A rank with no such
/// link is a set of its own. The sets keep the group's order.
Lists<Rank> scale_up_domains(const ArcGraph& graph, std::span<const Rank> group);

/// Throws an InputError unless every rank of `group` can reach every other, if only through ranks of the group.
void require_connected(const ArcGraph& graph, std::span<const Rank> group);

}  // namespace collsim
