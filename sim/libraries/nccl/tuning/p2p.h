// How NCCL divides and orders the sends of send-recv, all-to-all, gather and scatter.
#pragma once

#include <vector>

#include "sim/core/units.h"
#include "sim/libraries/nccl/environment/environment.h"
#include "sim/libraries/nccl/search/profile.h"

namespace collsim::nccl {

/// A channel runs up to this many rounds together.
inline constexpr int p2p_rounds_per_batch = 8;

struct P2pWork {
  int channels = 1;  ///< The message goes in this many equal parts.
  Protocol protocol = Protocol::simple;
  Bytes chunk;  ///< Of payload. Each takes one of the buffer's slots.
};

P2pWork divide_message(const Profile& profile, const Environment& environment, Bytes message, bool is_over_network);

/// GPU g of node k sends to GPU g + `gpu_offset` of node k + `node_offset`, and receives from as far the other way.
struct P2pRound {
  int node_offset = 0;
  int gpu_offset = 0;
  int first_channel = 0;  ///< Part i of a message takes channel `first_channel` + i, modulo the pool.
};

struct P2pOrder {
  int nodes = 1;  ///< If the real nodes differ in size, each rank counts as a node.
  int gpus_per_node = 1;
  std::vector<P2pRound> rounds;  ///< One for each rank. The first is the copy to oneself.
};

P2pOrder p2p_order(const Profile& profile);

}  // namespace collsim::nccl
