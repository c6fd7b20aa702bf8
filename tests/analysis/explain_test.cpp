#include "sim/analysis/explain/explain.h"

#include <algorithm>
#include <string>

#include "sim/analysis/background.h"
#include "sim/analysis/compare.h"
#include "sim/analysis/run.h"
#include "sim/topology/load.h"
#include "tests/analysis/one_switch.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

using enum Change::Kind;

using namespace closed_form;

Explanation explained(const Topology& topology, const std::string& name,
                      Collective collective = Collective::all_reduce) {
  return explain(topology, {.collective = collective, .algorithm = name, .sizes = {size}}).front();
}

std::string first_link(const Topology& topology, const Explanation& explanation) {
  const BusyLink& link = explanation.bottleneck.links.front();
  const auto [low, high] = std::minmax(link.from, link.to);
  return topology.devices[low].name + ':' + topology.devices[high].name;
}

Duration time_after(const Explanation& explanation, Change::Kind kind) {
  for (const Upgrade& upgrade : explanation.upgrades) {
    if (upgrade.change.kind == kind) return upgrade.time;
  }
  return {};
}

TEST(Explain, TheRingOnOneSwitchIsItsFormula) {
  const Explanation ring = explained(one_switch(8), "ring");
  EXPECT_THAT(ring.split, testing::FieldsAre(14, IsCloseTo(14 * a), IsCloseTo(b * 14 / 8), IsCloseTo(g * 7 / 8), 0_us));
  EXPECT_THAT(ring.formula.alpha, IsCloseTo(a));
  EXPECT_THAT(ring.formula.beta, IsCloseTo(1_B / 50_GBps));
  EXPECT_NEAR(ring.formula.parallelism, 8.0 / 14, 1e-9);
  EXPECT_EQ(ring.bottleneck.links.size(), 16);
  EXPECT_NEAR(ring.tiers.front().mean_use, b * 14 / 8 / ring.result.time, 1e-9);
  EXPECT_FALSE(ring.past_wire);
}

TEST(Explain, ARingTooLongToFollowIsStillItsFormula) {
  constexpr int p = 3000;
  const Explanation ring = explained(one_switch(p), "ring");
  EXPECT_THAT(ring.result.shortcuts, testing::Contains("extrapolation"));
  constexpr int steps = 2 * (p - 1);
  EXPECT_THAT(ring.split, testing::FieldsAre(steps, IsCloseTo(steps * a), IsCloseTo(b * steps / p),
                                             IsCloseTo(g * (p - 1) / p), testing::Lt(1_us / 1000)));
  EXPECT_NEAR(ring.tiers.front().mean_use, b * steps / p / ring.result.time, 1e-9);
}

// Its path runs through the stage that fills a NIC's buffer, which crosses no link.
TEST(Explain, CountsEachSendOfALibrarysRing) {
  const Topology topology = load_topology("dgx-h100", std::vector<Setting>{{"nodes", "6"}});
  const RunRequest request{.collective = Collective::all_gather, .algorithm = "ring", .sizes = {32_MiB}};
  EXPECT_GE(explain(topology, request).front().split.steps, topology.rank_count - 1);
}

TEST(Explain, EachUpgradeChangesItsOwnTerm) {
  const Explanation ring = explained(one_switch(8), "ring");
  const Duration time = 14 * a + (2 * b + g) * 7 / 8;
  EXPECT_EQ(ring.upgrades.front().change.kind, double_tier);
  EXPECT_THAT(time_after(ring, double_tier), IsCloseTo(time - b * 7 / 8));
  EXPECT_THAT(time_after(ring, halve_alpha), IsCloseTo(time - 14 * 3_us / 2));
  EXPECT_THAT(time_after(ring, halve_latencies), IsCloseTo(time - 14 * 1_us));
  EXPECT_THAT(time_after(ring, double_reduce_rate), IsCloseTo(time - g * 7 / 16));
}

TEST(Explain, CountsOnlyTheBackgroundBytesThatCrossedInTime) {
  RunRequest request{.algorithm = "ring", .sizes = {size}, .participants = {.groups = {{0, 1}}}};
  request.options.surroundings.background = {background_traffic({{2, 3, 1000 * size}})};
  const Explanation explanation = explain(star(4, 50_GBps, {}), request).front();
  EXPECT_THAT(explanation.result.time, IsCloseTo(size / 50_GBps));
  EXPECT_NEAR(explanation.tiers.front().busiest_use, 1, 1e-9);
  EXPECT_NEAR(explanation.tiers.front().mean_use, 6.0 / 8, 1e-9);
}

TEST(Explain, AStepDoesNotWaitForItself) {
  EXPECT_THAT(explained(one_switch(8), "direct", Collective::all_to_all).split,
              testing::FieldsAre(1, IsCloseTo(a), IsCloseTo(b * 7 / 8), 0_us, 0_us));
}

// Only the two middle steps cross the spine. In each, four ranks put N/8 each on one uplink.
TEST(Explain, RabenseifnerWaitsOnAnOversubscribedTree) {
  const TimeSplit split = explained(two_level_fat_tree(2, 4, 1, 50_GBps, 1_us), "rabenseifner").split;
  EXPECT_THAT(split.alpha, IsCloseTo(4 * 2_us + 2 * 4_us));
  EXPECT_THAT(split.beta, IsCloseTo(2 * b * 7 / 8));
  EXPECT_THAT(split.waiting, IsCloseTo(2 * 3 * b / 8));
}

// The slow uplink carries 2 × N/8 at a quarter of the rate, so it is less busy than a rank's link with 2 × 7N/8.
TEST(Explain, ADegradedLinkThatHoldsUpOnePhaseComesFirst) {
  Topology topology = two_level_fat_tree(2, 4, 4, 50_GBps, 1_us);
  topology.links.back().health = 0.25;
  const Explanation explanation = explained(topology, "rabenseifner");
  EXPECT_EQ(first_link(topology, explanation), "leaf1:spine3");
  EXPECT_THAT(time_after(explanation, repair_degraded), IsCloseTo(16_us + 2 * b * 7 / 8));
}

TEST(Explain, ADegradedLinkWithRoomToSpareIsNotBlamed) {
  Topology topology = two_level_fat_tree(2, 4, 1, 50_GBps, 1_us);
  topology.links.front().health = 0.9;
  const Explanation explanation = explained(topology, "direct", Collective::all_to_all);
  EXPECT_THAT(first_link(topology, explanation), testing::EndsWith(":spine0"));
}

// Under some seeds the first trial's hashes keep the flows apart, while those of most others collide on a spine.
TEST(Explain, TriesATierThatLimitsOnlyLaterTrials) {
  Topology topology = two_level_fat_tree(2, 2, 2, 50_GBps, 1_us);
  topology.routing = Routing::ecmp;
  Topology faster = topology;
  for (Link& link : faster.links) link.health = std::min(link.a, link.b) >= topology.rank_count ? 2 : 1;
  for (Seed seed = 0; seed < 16; ++seed) {
    const RunRequest request{
        .algorithm = "recursive-doubling", .sizes = {size}, .options = {.seed = seed, .surroundings = {.trials = 9}}};
    const Explanation explanation = explain(topology, request).front();
    const auto uplinks = std::ranges::find_if(explanation.upgrades, [](const Upgrade& upgrade) {
      return upgrade.change.kind == double_tier && upgrade.change.tier == 1;
    });
    ASSERT_NE(uplinks, explanation.upgrades.end());
    EXPECT_THAT(uplinks->time, IsCloseTo(run(faster, request).front().time)) << "seed " << seed;
  }
}

TEST(Explain, NamesTheRealLinksOfAStripedGroup) {
  Topology topology = star(2, 50_GBps, 1_us);
  const DeviceId second = add_device(topology, "second");
  topology.striped = {{2, second}};
  add_link(topology, second, 0, 50_GBps, 1_us);
  add_link(topology, 1, second, 50_GBps, 1_us).health = 0.5;
  const Explanation explanation =
      explain(topology, {.collective = Collective::gather, .algorithm = "direct", .sizes = {size}}).front();
  ASSERT_EQ(explanation.bottleneck.links.size(), 2);
  const BusyLink& worst = explanation.bottleneck.links.front();
  EXPECT_EQ(worst.from, 1);
  EXPECT_EQ(worst.to, second);
  EXPECT_THAT(worst.bytes, IsCloseTo(size / 2 / 3));
}

TEST(Explain, BusbwPassesTheWireOnAMeshByUsingEveryLink) {
  const Explanation direct = explained(full_mesh(8, 50_GBps, 1_us), "direct");
  ASSERT_TRUE(direct.past_wire);
  EXPECT_EQ(direct.past_wire->wire, 50_GBps);
  EXPECT_EQ(direct.past_wire->links, 7);
  EXPECT_THAT(direct.past_wire->crossing, IsCloseTo(2 * size * 7 / 8));
}

TEST(Explain, ThePartsAndTheFormulaAddUpOnAnyGraph) {
  Random random{3};
  for (int trial = 0; trial < 3; ++trial) {
    Topology topology = random_connected_graph(random, random.between(3, 6));
    topology.cost = {.alpha = 2_us, .reduce_rate = 100_GBps};
    for (const auto& collective : collective_names) {
      RunRequest request{.collective = collective.value, .sizes = {256_KiB}};
      const Comparison comparison = compare(topology, request);
      for (const Result& result : comparison.by_size.front()) {
        SCOPED_TRACE(result.collective + ' ' + result.algorithm);
        request.algorithm = result.algorithm;
        const Explanation explanation = explain(topology, request).front();
        const Formula& formula = explanation.formula;
        const Duration time = explanation.result.time;
        EXPECT_THAT(explanation.split.total(), IsCloseTo(time, 1e-8));
        EXPECT_THAT(formula.latency_term() + formula.wire_term() + formula.reduction_term(), IsCloseTo(time, 1e-8));
        EXPECT_LE(explanation.tiers.front().busiest_use, 1 + 1e-9);
      }
    }
  }
}

}  // namespace
}  // namespace collsim
