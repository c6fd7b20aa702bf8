#include "sim/workload/memory.h"

#include <algorithm>

#include "sim/workload/pipeline.h"

namespace collsim {
namespace {

/// Adam's two moments and a master copy, in fp32.
constexpr Bytes optimizer_bytes = 12_B;
constexpr Bytes weight_bytes = 2_B;

Bytes most_kept(const Training& training, std::span<const Chunk> chunks, int stage) {
  // Once the pipeline is full it repeats itself.
  const int pp = training.layout.pp;
  const int all = training.micro_batches();
  Bytes kept;
  Bytes most;
  for (const Visit& visit : visits_of_stage(training.layout, all % pp == 0 ? std::min(all, 3 * pp) : all, stage)) {
    kept += chunks[visit.chunk].whole.kept * (visit.is_backward ? -1 : 1);
    most = std::max(most, kept);
  }
  return most;
}

double largest_block(const ParallelLayout& layout, std::span<const Chunk> chunks, int stage) {
  double largest = 0;
  for (int chunk = stage; chunk < layout.chunks(); chunk += layout.pp) {
    for (const Block* block : chunks[chunk].blocks)
      largest = std::max(largest, block->dense_parameters + block->expert_parameters);
  }
  return largest;
}

GpuMemory memory_of_stage(const Training& training, std::span<const Chunk> chunks, int stage) {
  const ParallelLayout& layout = training.layout;
  const Block whole = stage_of(layout, chunks, stage);
  const double all = whole.dense_parameters + whole.expert_parameters;
  const double own = own_parameters(training, whole);
  // What is sharded is whole for the block that runs, and for the next.
  const double sharded = std::min(all, own + 2 * largest_block(layout, chunks, stage));
  return {.weights = weight_bytes * (layout.gathers_for_every_pass() ? sharded : all),
          .gradients = training.gradient_bytes() * (layout.scatters_every_micro_batch() ? sharded : all),
          .optimizer = optimizer_bytes * own,
          .activations = most_kept(training, chunks, stage) + whole.working};
}

}  // namespace

Block stage_of(const ParallelLayout& layout, std::span<const Chunk> chunks, int stage) {
  Block whole;
  for (int chunk = stage; chunk < layout.chunks(); chunk += layout.pp) whole.add(chunks[chunk].whole);
  return whole;
}

double own_parameters(const Training& training, const Block& block) {
  return block.dense_parameters / dense_copies(training).shards +
         block.expert_parameters / expert_copies(training).shards;
}

GpuMemory memory_of(const Training& training, std::span<const Chunk> chunks) {
  GpuMemory fullest;
  for (int stage = 0; stage < training.layout.pp; ++stage) {
    const GpuMemory memory = memory_of_stage(training, chunks, stage);
    if (memory.total() > fullest.total()) fullest = memory;
  }
  return fullest;
}

}  // namespace collsim
