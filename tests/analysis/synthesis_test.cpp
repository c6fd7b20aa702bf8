// The targets of docs/synthesis.md, against bounds worked out by hand.
#include <gmock/gmock.h>

#include "sim/analysis/compare.h"
#include "sim/analysis/run.h"
#include "sim/analysis/synthesis/synthesize.h"
#include "sim/topology/load.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

using enum Collective;

Result synthesized(const Topology& topology, Collective collective, Bytes size) {
  const RunRequest request{
      .collective = collective, .algorithm = "synthesized", .sizes = {size}, .library = {.name = LibraryName::ideal}};
  return run(topology, request).front();
}

void expect_within(double gap, Duration bound, const Result& result) {
  EXPECT_THAT(result.bound, IsCloseTo(bound));
  EXPECT_THAT(result.time / bound, testing::AllOf(testing::Ge(1), testing::Le(1 + gap)));
}

Topology free_of_costs(const std::string& scenario, int nodes) {
  Topology topology = load_topology(scenario, std::vector<Setting>{{"nodes", std::to_string(nodes)}});
  topology.cost = {};
  return topology;
}

// Each byte crosses 2(n - 1) links, and the links that are left share that evenly.
TEST(Synthesis, AllReduceOnAMeshLessRandomLinksIsNearTheBoundAndTwoStepsWhenSmall) {
  Random random{6};
  for (int trial = 0; trial < 8; ++trial) {
    const int ranks = trial < 4 ? 8 : random.between(5, 10);
    const int cuts = 1 + trial % 2;
    Topology topology = full_mesh(ranks, 28_GBps, 1_us);
    random.shuffle(topology.links);
    for (int cut = 0; cut < cuts; ++cut) topology.links[cut].cut = true;
    SCOPED_TRACE(trial);

    const int arcs = ranks * (ranks - 1) - 2 * cuts;
    expect_within(0.03, 2 * (ranks - 1) * 4_GiB / (arcs * 28_GBps), synthesized(topology, all_reduce, 4_GiB));
    EXPECT_LE(synthesized(topology, all_reduce, 1_KiB).time, 2 * (1_us + 1_KiB / 28_GBps) * (1 + 1e-9));
  }
}

TEST(Synthesis, KeepsToTwoStepsWhenSmallEvenWithLittleLatency) {
  Topology topology = full_mesh(8, 28_GBps, 5_ns);
  cut_between(topology, 1, 4);
  EXPECT_THAT(synthesize(topology, {.sizes = {1_KiB}}).results.front().schedule, testing::EndsWith("in 2 steps"));
}

TEST(Synthesis, AllGatherOnADgx1FillsTheSixLinksIntoEachGpu) {
  expect_within(0.03, 4_GiB * 7 / 8 / (6 * 25_GBps), synthesized(free_of_costs("dgx1-v100", 1), all_gather, 4_GiB));
}

// With two nodes, each GPU's NVLinks and NIC limit. With four, each node's eight NICs do.
TEST(Synthesis, AllGatherOnDgxA100NodesIsNearTheBound) {
  expect_within(0.03, 4_GiB * 15 / 16 / 325_GBps, synthesized(free_of_costs("dgx-a100", 2), all_gather, 4_GiB));
  expect_within(0.03, 4_GiB * 3 / 4 / 200_GBps, synthesized(free_of_costs("dgx-a100", 4), all_gather, 4_GiB));
}

TEST(Synthesis, AllGatherOnAGridKeepsTheCornersBusy) {
  const Topology grid = load_topology("grid", std::vector<Setting>{{"dimensions", "16x16"}, {"latency", "0.5us"}});
  const Synthesis synthesis = synthesize(grid, {.collective = all_gather, .sizes = {1_GiB}});
  expect_within(0.015, 1_GiB * 255 / 256 / 100_GBps, synthesis.results.front().result);
}

// Edmonds' theorem: where there are no switches, trees can carry as much as the narrowest cut.
TEST(Synthesis, ReachesTheCutBoundOnRandomDirectNetworks) {
  Random random{7};
  for (const Collective collective : {all_gather, reduce_scatter, broadcast, reduce}) {
    Topology topology = full_mesh(random.between(5, 9), 50_GBps, 500_ns);
    for (Link& link : topology.links) {
      link.cut = link.b != link.a + 1 && random.fraction() < 0.5;
      link.health = 0.25 + 0.75 * random.fraction();
    }
    const Result result = synthesized(topology, collective, 4_GiB);
    expect_within(0.03, result.bound, result);
  }
}

TEST(Synthesis, IsNeverSlowerThanABuiltInAlgorithm) {
  Random random{8};
  for (const Collective collective : {all_reduce, all_gather, reduce_scatter, broadcast, reduce, all_to_all}) {
    Topology topology = random_connected_graph(random, random.between(3, 8));
    topology.cost = {2_us, 200_GBps};
    const Comparison comparison = compare(topology, {.collective = collective, .sizes = {8_B, 256_KiB, 16_MiB}});
    for (const std::vector<Result>& field : comparison.by_size) {
      ASSERT_EQ(field.back().algorithm, "synthesized");
      EXPECT_THAT(field.back().time, IsCloseTo(fastest_of(field).time));
      EXPECT_GE(field.back().time, field.back().bound * (1 - 1e-9));
    }
  }
}

TEST(Synthesis, GivesEachGroupAScheduleOfItsOwn) {
  Topology topology = full_mesh(9, 50_GBps, 1_us);
  cut_between(topology, 5, 7);
  const RunRequest request{.sizes = {4_GiB}, .participants = {{{0, 1, 2, 3}, {4, 5, 6, 7, 8}}}};
  // The group of four, with its 12 arcs, is the slower.
  expect_within(0.03, 6 * 4_GiB / (12 * 50_GBps), synthesize(topology, request).results.front().result);
}

}  // namespace
}  // namespace collsim
