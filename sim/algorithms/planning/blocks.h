// Which ranks are near each other.
#pragma once

#include <span>

#include "sim/core/ids.h"
#include "sim/routing/lists.h"
#include "sim/routing/network.h"

namespace collsim {

/// A block is what is joined without the fabric: as a rule a node, but also an NVLink rack or a whole torus. Cuts don't
/// split a block.
struct Blocks {
  Lists<Rank> ranks;      ///< Those of the group, in order of closeness, as the blocks themselves are.
  Lists<DeviceId> doors;  ///< The NICs and ranks that were built with a link out of the block, in order of id.
};

Blocks find_blocks(const Network& network, std::span<const Rank> group);

}  // namespace collsim
