// Puts layouts in order of promise, so that a search need simulate only a few. No user sees these times.
#pragma once

#include <span>

#include "sim/routing/network.h"
#include "sim/workload/block.h"

namespace collsim {

/// A job's part of the network, reduced to three numbers.
struct Reach {
  int domain = 1;     ///< The GPUs that NVLink or the like joins.
  Bandwidth inside;   ///< From a GPU to the others of its domain.
  Bandwidth outside;  ///< Its share of what leaves the domain.
};

Reach reach_of(const Network& network, std::span<const Rank> ranks);

/// What a step would take if every call ran at the rate of the wire, with no latency.
Duration hopeful_step(const Training& training, std::span<const Chunk> chunks, const Gpu& gpu, const Reach& reach);

}  // namespace collsim
