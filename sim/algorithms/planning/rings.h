// Finds the order of the ranks, and their NICs, for rings.
#pragma once

#include <span>
#include <vector>

#include "sim/core/ids.h"
#include "sim/routing/network.h"
#include "sim/schedule/channel.h"

namespace collsim {

/// One ring through all of `group` for each channel: member i sends to member i + 1, and the last to the first.
///
/// The group's own order stays where it is as good as any. Otherwise rings keep the ranks of a node and of a leaf
/// together, go round cut and slow links, and between them spread over a mesh's links and a node's NICs.
std::vector<Channel> plan_rings(const Network& network, std::span<const Rank> group, int channels);

}  // namespace collsim
