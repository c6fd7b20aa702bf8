// What keeps the copies of a block's weights equal, and when it is due.
#pragma once

#include <vector>

#include "sim/workload/block.h"

namespace collsim {

/// Each is empty where there is nobody to talk to.
struct WeightTraffic {
  Pass gather;   ///< The shards of the weights.
  Pass scatter;  ///< The gradients, summed into shards.
  Pass sum;      ///< The shards of the gradients, among replicas; once a step.
};

WeightTraffic weight_traffic(const Training& training, const Block& block);

/// For a stage to update its weights.
Duration optimizer_time(const Training& training, const Gpu& gpu, const Block& stage);

}  // namespace collsim
