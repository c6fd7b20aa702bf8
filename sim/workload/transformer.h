// The kernels and collectives of a transformer, divided among GPUs as Megatron divides them.
#pragma once

#include "sim/workload/block.h"

namespace collsim {

ModelBlocks transformer_blocks(const Training& training, const Gpu& gpu);

/// What one GPU has of the activations between two layers, for one micro-batch.
Bytes residual_size(const Training& training);

}  // namespace collsim
