// What the fullest GPU of a job holds at its peak.
#pragma once

#include <span>

#include "sim/workload/block.h"

namespace collsim {

struct GpuMemory {
  Bytes weights;
  Bytes gradients;
  Bytes optimizer;
  Bytes activations;

  Bytes total() const { return weights + gradients + optimizer + activations; }
  /// The leanest frameworks work out the outputs of norms and activations again, which are a third of what is kept.
  Bytes least() const { return total() - activations / 3; }
};

/// All the chunks of a stage, as one block.
Block stage_of(const ParallelLayout& layout, std::span<const Chunk> chunks, int stage);

/// The parameters of a block whose optimiser state one GPU holds.
double own_parameters(const Training& training, const Block& block);

GpuMemory memory_of(const Training& training, std::span<const Chunk> chunks);

}  // namespace collsim
