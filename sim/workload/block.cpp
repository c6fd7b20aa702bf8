#include "sim/workload/block.h"

#include <algorithm>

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

void Pass::add(const Exchange& exchange) {
  if (exchange.team.size == 1) return;
  // Those whose covers differ stay apart, as a long cover of one can't hide the other.
  const auto same = std::ranges::find_if(exchanges, [&](const Exchange& own) {
    return own.team == exchange.team && own.collective == exchange.collective && own.size == exchange.size &&
           own.cover == Duration{} && exchange.cover == Duration{};
  });
  if (same == exchanges.end()) return exchanges.push_back(exchange);
  same->repeats += exchange.repeats;
}

void Pass::add(const Pass& other, double times) {
  compute += other.compute * times;
  for (Exchange exchange : other.exchanges) {
    exchange.repeats *= times;
    exchange.cover = exchange.cover * times;
    add(exchange);
  }
}

void Pass::stretch(double factor) {
  compute = compute * factor;
  for (Exchange& exchange : exchanges) exchange.cover = exchange.cover * factor;
}

void Block::add(const Block& other, double times) {
  if (times == 0) return;
  forward.add(other.forward, times);
  backward.add(other.backward, times);
  dense_parameters += other.dense_parameters * times;
  expert_parameters += other.expert_parameters * times;
  kept += other.kept * times;
  working = std::max(working, other.working);
}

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

std::vector<Chunk> chunks_of(const Training& training, const ModelBlocks& blocks) {
  const std::vector<int> layers = layers_of_chunks(training);
  std::vector<Chunk> chunks(layers.size());
  const auto add = [](Chunk& chunk, const Block& block, int count) {
    chunk.blocks.insert(chunk.blocks.end(), count, &block);
    chunk.whole.add(block, count);
  };
  add(chunks.front(), blocks.embedding, 1);
  for (std::size_t chunk = 0; chunk < chunks.size(); ++chunk) add(chunks[chunk], blocks.layer, layers[chunk]);
  add(chunks.back(), blocks.head, 1);
  return chunks;
}

}  // namespace collsim
