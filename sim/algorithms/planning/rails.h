// Where each channel's ring enters and leaves each block.
#pragma once

#include <optional>
#include <vector>

#include "sim/algorithms/planning/blocks.h"
#include "sim/core/ids.h"
#include "sim/routing/network.h"

namespace collsim {

/// One end of a ring's way through a block.
struct BlockEnd {
  Rank rank = 0;
  std::optional<DeviceId> nic;
  bool needs_pin = false;  ///< Routing, left alone, might take another NIC.
};

/// The two ranks differ, unless the block has only one.
struct Passage {
  BlockEnd in;
  BlockEnd out;
};

/// For each block, a passage for each channel. The channels spread evenly over the working NICs in both directions, and
/// the hop from a block to the next stays on one rail wherever both have it.
std::vector<std::vector<Passage>> plan_passages(const Network& network, const Blocks& blocks, int channels);

}  // namespace collsim
