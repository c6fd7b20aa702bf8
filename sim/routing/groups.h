// What holds a group of ranks together.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "sim/core/ids.h"
#include "sim/routing/lists.h"
#include "sim/routing/network.h"

namespace collsim {

/// Marks the devices that the group's data may pass through: its own ranks, and all that are not ranks.
std::vector<bool> devices_open_to(const ArcGraph& graph, std::span<const Rank> group);

/// A number that forwarding devices share if they are joined, or nothing for one that joins no ranks.
using HubOf = std::function<std::optional<int>(DeviceId)>;

/// Splits `group` into the sets that its own links in `scope` join, directly or at hubs. The sets keep the group's
/// order. The work follows the group, however large the network is.
Lists<Rank> joined_sets(const ArcGraph& graph, std::span<const Rank> group, Scope scope, const HubOf& hub_of);

/// Splits `group` into the sets that scale-up links join, directly or through ranks of the group. A rank with no such
/// link is a set of its own. The sets keep the group's order.
Lists<Rank> scale_up_domains(const Network& network, std::span<const Rank> group);
/// Those of each group in turn.
Lists<Rank> scale_up_domains(const Network& network, std::span<const std::vector<Rank>> groups);

/// Throws an InputError unless every rank of `group` can reach every other, if only through ranks of the group.
void require_connected(const Network& network, std::span<const Rank> group);

}  // namespace collsim
