#include "sim/workload/model_blocks.h"

#include <utility>

#include "sim/workload/transformer.h"

namespace collsim {
namespace {

/// How often an output goes to or from memory in a forward pass: a convolution writes it and the next reads it, a norm
/// takes three turns, and an activation two. The backward pass takes twice as many.
constexpr double forward_turns = 7;

ModelBlocks buckets_of(const Training& training, const Gpu& gpu) {
  const ModelTotals& totals = *training.model.totals;
  const double samples = training.micro_tokens() / training.model.layers;
  const Bytes outputs = 2_B * totals.activations * samples;
  const Duration forward = gpu.arithmetic(totals.forward_flops * samples) + gpu.streaming(forward_turns * outputs);
  const LayerTimes times = training.measured.value_or(LayerTimes{forward, 2 * forward});
  Block bucket{.forward = {times.forward},
               .backward = {times.backward},
               .dense_parameters = totals.parameters / training.model.layers,
               .kept = 2 * outputs};  // Before and after the norm.
  if (training.layout.recompute == Recompute::full) {
    bucket.backward.add(bucket.forward);
    std::swap(bucket.working, bucket.kept);
  }
  return {.layer = bucket};
}

}  // namespace

ModelBlocks blocks_of(const Training& training, const Gpu& gpu) {
  ModelBlocks blocks =
      training.model.totals
          ? buckets_of(training, gpu)
          : transformer_blocks(training, training.has_fused_kernels() ? gpu : gpu.with_stock_kernels());
  // The GPUs of a stage wait for each other. Measured times have that in them.
  const double straggling = training.measured ? 1 : gpu.slowest_of(training.layout.stage_gpus());
  for (Block* block : {&blocks.embedding, &blocks.layer, &blocks.head}) {
    if (training.layout.gathers_for_every_pass()) {
      // FSDP copies each gradient into one buffer, and scales it there.
      const double parameters = block->dense_parameters + block->expert_parameters;
      block->backward.compute += gpu.streaming(4 * parameters * training.gradient_bytes(), 0);
    }
    block->forward.stretch(straggling);
    block->backward.stretch(straggling);
  }
  return blocks;
}

}  // namespace collsim
