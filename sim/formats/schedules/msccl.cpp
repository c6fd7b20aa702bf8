#include "sim/formats/schedules/msccl.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

namespace collsim::msccl {
namespace {

std::string broken_limit(const Block& block, const Limits& limits) {
  if (std::ssize(block.steps) > limits.steps_per_block)
    return fmt::format("a thread block of {} steps, and the limit is {}", block.steps.size(), limits.steps_per_block);
  if (block.channel >= most_channels) return fmt::format("more than the limit of {} channels", most_channels);
  for (const Step& step : block.steps) {
    if (step.count > most_chunks_per_step)
      return fmt::format("a step of {} chunks, and the limit is {}", step.count, most_chunks_per_step);
    if (const int offset = std::max(step.source.offset, step.target.offset); offset > most_offset)
      return fmt::format("an offset of {} chunks, and the limit is {}", offset, most_offset);
  }
  return "";
}

std::string broken_limit(const Gpu& gpu, const Limits& limits) {
  if (std::ssize(gpu.blocks) > limits.blocks_per_rank)
    return fmt::format("{} thread blocks, and the limit is {}", gpu.blocks.size(), limits.blocks_per_rank);
  std::map<int, int> sending;  // By channel.
  std::map<int, int> receiving;
  for (const Block& block : gpu.blocks) {
    if (std::string broken = broken_limit(block, limits); !broken.empty()) return broken;
    if (block.sends_to != none) ++sending[block.channel];
    if (block.receives_from != none) ++receiving[block.channel];
    if (std::max(sending[block.channel], receiving[block.channel]) > most_peers_per_channel)
      return fmt::format("more than the limit of {} peers on a channel", most_peers_per_channel);
  }
  return "";
}

}  // namespace

std::string broken_limit(const Algorithm& algorithm, const Limits& limits) {
  for (int rank = 0; rank < algorithm.ranks(); ++rank) {
    const std::string broken = broken_limit(algorithm.gpus[rank], limits);
    if (!broken.empty()) return fmt::format("rank {} has {}", rank, broken);
  }
  return "";
}

}  // namespace collsim::msccl
