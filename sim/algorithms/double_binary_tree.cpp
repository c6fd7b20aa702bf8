#include "sim/algorithms/double_binary_tree.h"

#include <algorithm>

#include "sim/algorithms/patterns/tree.h"

namespace collsim {
namespace {

/// The same tree over these ranks has its leaves where it had its inner members: mirror it, or shift it by one.
std::vector<Rank> complementary_order(std::vector<Rank> ranks) {
  if (ranks.size() % 2 == 0) {
    std::ranges::reverse(ranks);
  } else {
    std::rotate(ranks.begin(), ranks.begin() + 1, ranks.end());
  }
  return ranks;
}

}  // namespace

Plan double_binary_tree_all_reduce(const Job& job) {
  const std::vector<Rank> ranks(job.group.begin(), job.group.end());
  std::vector<Channel> channels;
  for (int channel = 0; channel < job.channels; ++channel) {
    channels.push_back({ranks});
    channels.push_back({complementary_order(ranks)});
  }
  const Tree tree = binary_tree(job.size());
  return in_chunks(job, on_channels(tree_all_reduce(tree), std::move(channels)), 2 * tree.depth());
}

}  // namespace collsim
