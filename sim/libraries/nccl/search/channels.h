// From the graphs of the nodes to the channels of a communicator (src/graph/connect.cc, src/init.cc).
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/libraries/nccl/search/logged_channels.h"
#include "sim/libraries/nccl/search/node_plan.h"
#include "sim/libraries/nccl/search/profile.h"

namespace collsim::nccl {

struct Channels {
  Profile profile;
  int routes = 0;  ///< Those that every node has, of both the ring and the tree.
  /// For each channel, the one that it repeats. Below `routes` are those of tree 0, and then come those of tree 1.
  std::vector<int> originals;
};

/// `plans` has one for each kind of node. If there are `logged` channels, those are the originals.
Channels lay_out_channels(std::span<const NodePlan> plans, int ranks, int nodes, const Environment& environment,
                          const std::optional<LoggedChannels>& logged);

}  // namespace collsim::nccl
