// A piece of a model as one GPU has it: what it computes, exchanges and keeps for one micro-batch.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/core/units.h"
#include "sim/schedule/collective.h"
#include "sim/workload/gpu.h"
#include "sim/workload/training.h"

namespace collsim {

/// The kinds of parallelism.
enum class Axis : std::uint8_t { tensor, context, expert, pipeline, data };

/// Equal groups among the GPUs of a stage.
struct Team {
  Axis axis = Axis::tensor;
  int size = 1;
  int stride = 1;

  bool operator==(const Team&) const = default;
};

/// Equal collectives of a pass.
struct Exchange {
  Team team;
  Collective collective = Collective::all_reduce;
  Bytes size;
  double repeats = 1;
  Duration cover;  ///< The part of the pass's computation that runs beside them. With none, the GPU waits.
};

/// Forward or backward.
struct Pass {
  Duration compute;
  std::vector<Exchange> exchanges;

  /// A team of one exchanges nothing.
  void add(const Exchange& exchange);
  void add(const Pass& other, double times = 1);
  /// Makes all its computation take so many times as long.
  void stretch(double factor);
};

struct Block {
  Pass forward;
  Pass backward;  ///< With what it recomputes.
  double dense_parameters = 0;
  double expert_parameters = 0;
  Bytes kept;     ///< From its forward pass until its backward pass.
  Bytes working;  ///< Besides, while it runs.

  /// Makes this stand for itself and then `other`.
  void add(const Block& other, double times = 1);
};

/// All layers are alike.
struct ModelBlocks {
  Block embedding;
  Block layer;
  Block head;  ///< The logits and the loss.
};

/// A run of blocks that one stage holds.
struct Chunk {
  std::vector<const Block*> blocks;  ///< In the order of the forward pass.
  Block whole;
};

/// They point into `blocks`.
std::vector<Chunk> chunks_of(const Training& training, const ModelBlocks& blocks);

}  // namespace collsim
