#include "sim/workload/block.h"

#include <algorithm>

namespace collsim {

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
