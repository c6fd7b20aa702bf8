// The blocks of a model: a transformer, or one that is known only by its totals.
#pragma once

#include "sim/workload/block.h"

namespace collsim {

ModelBlocks blocks_of(const Training& training, const Gpu& gpu);

}  // namespace collsim
