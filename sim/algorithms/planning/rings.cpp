#include "sim/algorithms/planning/rings.h"

#include <algorithm>

#include "sim/algorithms/planning/block_tours.h"
#include "sim/algorithms/planning/blocks.h"
#include "sim/algorithms/planning/rails.h"

namespace collsim {
namespace {

void append(std::span<const Rank> ranks, std::span<const Tour> tours, std::vector<Channel>& rings) {
  for (std::size_t channel = 0; channel < rings.size(); ++channel) {
    for (const int stop : tours[channel]) rings[channel].ranks.push_back(ranks[stop]);
  }
}

/// Pins the hops between blocks that need it, at both ends, so that the router has the least to decide.
void pin_nics(const Blocks& blocks, const std::vector<std::vector<Passage>>& passages, int channel, Channel& ring) {
  std::size_t first_of_next = 0;
  for (int block = 0; block < blocks.ranks.size(); ++block) {
    first_of_next += blocks.ranks[block].size();
    const BlockEnd& out = passages[block][channel].out;
    const BlockEnd& in = passages[(block + 1) % passages.size()][channel].in;
    if (!out.needs_pin && !in.needs_pin) continue;
    ring.nics.resize(ring.ranks.size());
    ring.nics[first_of_next - 1].out = out.nic;
    ring.nics[first_of_next % ring.ranks.size()].in = in.nic;
  }
}

}  // namespace

std::vector<Channel> plan_rings(const Network& network, std::span<const Rank> group, int channels) {
  const Blocks blocks = find_blocks(network, group);
  BlockTours tours{network, group};
  std::vector<Channel> rings(channels);
  std::vector<Terminals> terminals(channels);

  // With one block, or with ranks that hang on the fabric one by one, there are no NICs to choose from.
  const bool are_bare_ranks =
      blocks.ranks.size() == std::ssize(group) &&
      std::ranges::all_of(blocks.doors.items(), [&](DeviceId door) { return network.is_rank(door); });
  if (blocks.ranks.size() == 1 || are_bare_ranks) {
    append(blocks.ranks.items(), tours.plan(blocks.ranks.items(), terminals), rings);
    return rings;
  }

  const std::vector<std::vector<Passage>> passages = plan_passages(network, blocks, channels);
  for (int block = 0; block < blocks.ranks.size(); ++block) {
    const std::span<const Rank> ranks = blocks.ranks[block];
    const auto stop_of = [&](Rank rank) { return static_cast<int>(std::ranges::find(ranks, rank) - ranks.begin()); };
    std::ranges::transform(passages[block], terminals.begin(), [&](const Passage& passage) {
      return Terminals{stop_of(passage.in.rank), stop_of(passage.out.rank)};
    });
    append(ranks, tours.plan(ranks, terminals), rings);
  }
  for (int channel = 0; channel < channels; ++channel) pin_nics(blocks, passages, channel, rings[channel]);
  return rings;
}

}  // namespace collsim
