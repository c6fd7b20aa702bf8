#include <numeric>

#include <gtest/gtest.h>

#include "sim/algorithms/patterns/tree.h"
#include "sim/algorithms/registry.h"
#include "sim/schedule/verifier/verifier.h"
#include "tests/support/graphs.h"

namespace collsim {
namespace {

void expect_verified(const Algorithm& algorithm, int ranks, int channels) {
  const Topology topology = star(ranks, 50_GBps, 1_us);
  const Network network{topology};
  std::vector<Rank> group(ranks);
  std::iota(group.begin(), group.end(), 0);
  const Schedule schedule = algorithm.plan({network, group, channels})(64_MiB);

  const std::optional<Flaw> flaw = verify(schedule, algorithm.collective);
  EXPECT_FALSE(flaw) << name_of(collective_names, algorithm.collective) << " by " << algorithm.name << " on " << ranks
                     << " ranks: " << describe(*flaw);
  Bytes covered;
  for (const Part& part : schedule.parts) covered += part.size;
  EXPECT_DOUBLE_EQ(covered / 64_MiB, 1);
}

TEST(EveryAlgorithm, IsVerifiedForOneTo33Ranks) {
  for (const Algorithm& algorithm : algorithms()) {
    for (int ranks = 1; ranks <= 33; ++ranks) expect_verified(algorithm, ranks, 1 + ranks % 3);
  }
}

// The parents are those that NCCL 2.30's ncclGetBtree gives.
TEST(BinaryTree, IsNccls) {
  EXPECT_EQ(binary_tree(8).parents, (std::vector{0, 2, 4, 2, 0, 6, 4, 6}));
  EXPECT_EQ(binary_tree(13).parents, (std::vector{0, 2, 4, 2, 8, 6, 4, 6, 0, 10, 12, 10, 8}));
  EXPECT_EQ(binary_tree(64).depth(), 6);
}

}  // namespace
}  // namespace collsim
