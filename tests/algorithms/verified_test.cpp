
#include <gtest/gtest.h>

#include "sim/algorithms/patterns/tree.h"
#include "sim/algorithms/planning/shape.h"
#include "sim/algorithms/registry.h"
#include "sim/topology/load.h"
#include "tests/support/graphs.h"
#include "tests/support/ranks.h"
#include "tests/support/schedules.h"

namespace collsim {
namespace {

/// Says whether the algorithm applies.
bool expect_verified(const Algorithm& algorithm, const Job& job) {
  SCOPED_TRACE(testing::Message{} << name_of(collective_names, algorithm.collective) << " by " << algorithm.name
                                  << " on " << job.size() << " ranks of " << job.network.topology().name);
  Schedule schedule;
  try {
    schedule = algorithm.plan(job).per_byte;
  } catch (const DoesNotApply&) {
    return false;
  }
  expect_right_for(job, algorithm.collective, schedule);
  return true;
}

int root_for(const Algorithm& algorithm, int ranks) { return has_root(algorithm.collective) ? ranks * 2 / 3 : 0; }

TEST(EveryAlgorithm, IsVerifiedForOneTo33RanksOnOneSwitch) {
  for (int ranks = 1; ranks <= 33; ++ranks) {
    Topology topology = star(ranks, 50_GBps, 1_us);
    topology.devices.back().reduces = true;
    const Network network{topology};
    const std::vector<Rank> group = first_ranks(ranks);
    for (const Algorithm& algorithm : algorithms()) {
      const bool applies = expect_verified(algorithm, {network, group, 1 + ranks % 3, root_for(algorithm, ranks)});
      EXPECT_TRUE(applies || algorithm.name == "nvls-tree" || algorithm.name == "collnet") << algorithm.name;
    }
  }
}

// Most of these counts leave the last node part empty.
TEST(EveryAlgorithm, IsVerifiedForOneTo33RanksAcrossNodes) {
  const Topology topology = load_topology("dgx-h100", std::vector<Setting>{{"nodes", "5"}, {"sharp", "true"}});
  const Network network{topology};
  for (int ranks = 1; ranks <= 33; ++ranks) {
    const std::vector<Rank> group = first_ranks(ranks);
    for (const Algorithm& algorithm : algorithms()) {
      const bool applies = expect_verified(algorithm, {network, group, 1, root_for(algorithm, ranks)});
      if (algorithm.name == "nvls") {
        EXPECT_EQ(applies, ranks <= 8) << ranks;
      } else if (algorithm.name == "nvls-tree") {
        EXPECT_EQ(applies, ranks > 8 && ranks % 8 != 1) << ranks;
      } else {
        EXPECT_EQ(applies, ranks > 8 || algorithm.name != "collnet") << algorithm.name << " on " << ranks;
      }
    }
  }
}

TEST(EveryAllReduce, IsVerifiedOnTori) {
  const std::vector<std::vector<int>> shapes{{4, 4}, {2, 8}, {8, 2, 2}, {3, 5}, {4, 3, 2}, {16}};
  for (const std::vector<int>& shape : shapes) {
    std::string dimensions;
    for (const int size : shape) dimensions += (dimensions.empty() ? "" : "x") + std::to_string(size);
    const Topology topology = load_topology("torus", std::vector<Setting>{{"dimensions", dimensions}});
    const Network network{topology};
    const std::vector<Rank> group = all_ranks(topology);
    EXPECT_EQ(shape_of(network, group).dimensions, shape);
    for (const Algorithm& algorithm : algorithms_for(Collective::all_reduce))
      expect_verified(algorithm, {network, group});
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
