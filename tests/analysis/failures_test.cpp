#include <vector>

#include <gtest/gtest.h>

#include "sim/analysis/faults/faults.h"
#include "sim/analysis/run.h"
#include "sim/topology/faults.h"
#include "sim/topology/load.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

constexpr FaultOptions always_sharing{.least_transfers_shared = 0};

/// Compares each failure with a run that cuts it by name, and counts those that borrowed their times.
int check_against_runs(const Topology& topology, const RunRequest& request, const FaultOptions& options = {}) {
  const FaultRanking ranking = rank_failures(topology, request, options).front();
  const auto time_without = [&](const Failure& failure) {
    Topology damaged = topology;
    cut(damaged, name_of(failure, topology), {});
    return run(damaged, request).front().time;
  };
  int borrowed = 0;
  for (const Consequence& one : ranking.survived) {
    borrowed += one.borrowed_from ? 1 : 0;
    EXPECT_NEAR(one.aftermath.result->time / time_without(one.failure), 1, one.borrowed_from ? 0.005 : 0)
        << topology.name << " without " << name_of(one.failure, topology);
  }
  for (const Consequence& one : ranking.stranding) EXPECT_THROW(time_without(one.failure), InputError);
  return borrowed;
}

TEST(Failures, OfAStarAllStrandRanks) {
  const Topology topology = star(4, 50_GBps, 1_us);
  const FaultRanking ranking = rank_failures(topology, {.sizes = {1_MiB}}).front();
  EXPECT_TRUE(ranking.survived.empty());
  ASSERT_EQ(ranking.stranding.size(), 5);
  EXPECT_EQ(ranking.stranding.front().aftermath.stranded.size(), 3);
  for (Rank rank = 0; rank < 4; ++rank) EXPECT_EQ(ranking.stranding[rank + 1].aftermath.stranded, std::vector{rank});
}

TEST(Failures, OfAMachineWithNoLinksAreRefused) {
  Topology topology = unlinked_ranks(1);
  add_device(topology, "switch");
  EXPECT_THAT([&] { rank_failures(topology, {.sizes = {1_MiB}}); }, is_refused_with("has no link"));
}

TEST(Failures, ReroutingKeepsTheRingThatChoosingAgainReplaces) {
  // A ring uses 5 of the 10 links. Another ring avoids any one of them, while the old one must relay.
  const Topology mesh = full_mesh(5, 50_GBps, {});
  const Duration ring_time = 2 * 4 * (5_MiB / 5 / 50_GBps);
  const FaultRanking ranking = rank_failures(mesh, {.algorithm = "ring", .sizes = {5_MiB}}).front();
  ASSERT_EQ(ranking.survived.size(), 10);
  int relayed = 0;
  for (const Consequence& one : ranking.survived) {
    EXPECT_THAT(one.aftermath.result->time, IsCloseTo(ring_time));
    relayed += one.aftermath.rerouted.value() > ring_time * 1.01 ? 1 : 0;
  }
  EXPECT_EQ(relayed, 5);
}

// Many pairs of a DGX-1 have no NVLink, and NCCL has ways of its own for them. Those that are whole must be kept.
TEST(Failures, ReroutingALibraryIsLikeACutAsItStarts) {
  const Topology topology = load_topology("dgx1-v100");
  const RunRequest request{.collective = Collective::all_to_all, .sizes = {16_MiB}};
  const FaultRanking ranking = rank_failures(topology, request).front();
  int compared = 0;
  for (const Consequence& one : ranking.survived) {
    if (one.failure.device >= topology.rank_count || one.failure.other_end.value() >= topology.rank_count) continue;
    Topology damaged = topology;
    cut(damaged, name_of(one.failure, topology) + "@1ns", {});
    EXPECT_THAT(one.aftermath.rerouted.value(), IsCloseTo(run(damaged, request).front().time, 0.001))
        << name_of(one.failure, topology);
    ++compared;
  }
  EXPECT_EQ(compared, 8 * 4 / 2);  // Each GPU has NVLinks to four others.
}

TEST(Failures, OneCableOfFourLeavesThreeQuarters) {
  Topology pair = unlinked_ranks(2);
  add_link(pair, 0, 1, 25_GBps).count = 4;
  const RunRequest request{.collective = Collective::send_recv, .sizes = {3_MiB}};
  EXPECT_EQ(rank_failures(pair, request).front().stranding.size(), 1);
  const FaultRanking ranking = rank_failures(pair, request, {LinkLoss::one_cable}).front();
  ASSERT_EQ(ranking.survived.size(), 1);
  EXPECT_THAT(ranking.survived.front().aftermath.result->time, IsCloseTo(3_MiB / 75_GBps));
}

TEST(Failures, EqualRunsOnRandomGraphs) {
  Random random{6};
  for (int trial = 0; trial < 8; ++trial) {
    Topology topology = random_connected_graph(random, random.between(3, 6));
    topology.routing = static_cast<Routing>(trial % 4);
    EXPECT_EQ(check_against_runs(topology, {.sizes = {1_MiB}}), 0);
  }
}

TEST(Failures, BorrowedTimesHoldInAFabricUnderEveryRouting) {
  Topology topology = two_level_fat_tree(6, 3, 3, 50_GBps, 1_us);
  const std::vector<RunRequest> requests{
      {.algorithm = "ring", .sizes = {16_MiB}, .channels = 2},
      {.collective = Collective::all_to_all, .algorithm = "direct", .sizes = {16_MiB}},
      {.collective = Collective::broadcast, .algorithm = "binomial-tree", .sizes = {16_MiB}, .root = 4}};
  int borrowed = 0;
  for (const Routing routing : {Routing::destination, Routing::ecmp, Routing::adaptive, Routing::spray}) {
    topology.routing = routing;
    for (const RunRequest& request : requests) borrowed += check_against_runs(topology, request, always_sharing);
  }
  EXPECT_GT(borrowed, 0);
}

TEST(Failures, BorrowedTimesHoldAmongNodes) {
  const Topology topology = load_topology("dgx-h100", std::vector<Setting>{{"nodes", "4"}, {"gpus_per_node", "4"}});
  EXPECT_GT(check_against_runs(topology, {.sizes = {8_MiB}}, always_sharing), 0);
}

TEST(Failures, ExactBorrowsNothing) {
  const RunRequest request{.algorithm = "ring", .sizes = {1_MiB}, .options = {.exact = true}};
  EXPECT_EQ(check_against_runs(two_level_fat_tree(4, 2, 2, 50_GBps, 1_us), request, always_sharing), 0);
}

}  // namespace
}  // namespace collsim
