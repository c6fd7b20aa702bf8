#include "sim/engine/simulation.h"

#include "sim/cost/network_pricer.h"
#include "sim/schedule/builder.h"
#include "sim/schedule/traffic.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"
#include "tests/support/ranks.h"

namespace collsim {

using namespace symbols;

namespace {

constexpr Bytes megabyte = 1'000'000_B;

Outcome outcome_of(const Topology& topology, const Schedule& schedule) {
  const Network network{topology};
  NetworkPricer pricer{network, schedule, 0};
  return simulate_every_event(schedule, pricer);
}

Duration time_of(const Topology& topology, const Traffic& traffic) {
  return outcome_of(topology, schedule_of(traffic, all_ranks(topology))).time;
}

Outcome outcome_of(const Topology& topology, const Pattern& pattern, Bytes size, int chunks = 1, int window = 0) {
  return outcome_of(topology,
                    {{{std::make_shared<Program>(build(pattern)), {all_ranks(topology)}, size, chunks, window}}});
}

TEST(Simulation, ASendWaitsAlphaAndItsLatenciesThenDrains) {
  Topology topology = star(2, 50_GBps, 1_us);
  topology.cost.alpha = 5_us;
  EXPECT_THAT(time_of(topology, {{0, 1, megabyte}}), IsCloseTo(5_us + 2_us + 20_us));
}

TEST(Simulation, TheDirectionsOfALinkAreIndependent) {
  EXPECT_THAT(time_of(star(2, 50_GBps, 1_us), {{0, 1, megabyte}, {1, 0, megabyte}}), IsCloseTo(22_us));
}

// Both run at 25 GB/s for 40 us, and the longer one sends its last 2 MB at 50 GB/s. The third follows the first.
TEST(Simulation, AFlowSpeedsUpWhenAnotherEnds) {
  const Topology topology = star(5, 50_GBps, 0_us);
  EXPECT_THAT(time_of(topology, {{0, 2, megabyte}, {1, 2, 3 * megabyte}}), IsCloseTo(80_us));
  EXPECT_THAT(time_of(topology, {{0, 2, megabyte}, {1, 2, 3 * megabyte}, {3, 4, 5 * megabyte, {0}}}),
              IsCloseTo(140_us));
}

TEST(Simulation, ARelayStoresAndForwardsAndEachLegPaysAlpha) {
  Topology topology = full_mesh(3, 10_GBps, 3_us);
  topology.links.front().cut = true;
  topology.cost.alpha = 5_us;
  EXPECT_THAT(time_of(topology, {{0, 1, megabyte}}), IsCloseTo(2 * (5_us + 3_us + 100_us)));

  // Only the first leg holds the lane, so three sends in a row take four legs' time, not six.
  const Pattern three =
      Pattern{.members = 3}.repeat(3, {only_if(equal(self, 0), shift(3, 1)), {.source = {Buffer::input}}});
  const Outcome outcome = outcome_of(topology, three, megabyte);
  EXPECT_THAT(outcome.time, IsCloseTo(4 * 108_us));
  EXPECT_EQ(outcome.transfers, 3);
}

TEST(Simulation, ARanksReductionsShareItsRate) {
  Topology topology = full_mesh(4, 50_GBps, 1_us);
  topology.cost.reduce_rate = 100_GBps;
  const Pattern all = Pattern{.members = 4}.step({everyone_else(4), slot(0), Action::reduce});
  EXPECT_THAT(outcome_of(topology, all, megabyte).time, IsCloseTo(1_us + 20_us + 3 * 10_us));
}

TEST(Simulation, ChunksFollowEachOtherDownAChain) {
  const Pattern chain = Pattern{.members = 5}.cascade({only_if(self < 4, shift(5, 1)), slot(0)});
  const Outcome outcome = outcome_of(full_mesh(5, 50_GBps, 1_us), chain, 10 * megabyte, 10);
  EXPECT_THAT(outcome.time, IsCloseTo((10 + 4 - 1) * (1_us + 20_us)));
  EXPECT_EQ(outcome.transfers, 40);
}

// Members 0 and 1 both feed member 2, which passes each sum to 3. Member 0 is ten times faster and runs ahead.
TEST(Simulation, AChunkWaitsForItsSlowestSender) {
  Topology topology = full_mesh(4, 50_GBps, 0_us);
  for (Link& link : topology.links) link.health = link.a + link.b == 3 && link.a * link.b == 2 ? 0.1 : 1;
  const Pairing funnel{.to = {self < 3, choose(self < 2, 2, 3)}, .from = {Table{std::vector{0, 0, 2, 1}}[self]}};
  const Pattern sums = Pattern{.members = 4}.cascade({funnel, slot(0), Action::reduce});
  EXPECT_THAT(outcome_of(topology, sums, 8 * megabyte, 8).time, IsCloseTo(8 * 200_us + 20_us));
}

// Each chunk takes 20 us on the wire and 100 us to add, so with room for one the sender must wait for both.
TEST(Simulation, AWindowHoldsTheSenderUntilItsDataIsUsed) {
  Topology topology = full_mesh(2, 50_GBps, 0_us);
  topology.cost.reduce_rate = 10_GBps;
  const Pattern one_way = Pattern{.members = 2}.step({from_root(2), {.source = {Buffer::input}}, Action::reduce});
  EXPECT_THAT(outcome_of(topology, one_way, 4 * megabyte, 4, 1).time, IsCloseTo(4 * 120_us));
  EXPECT_THAT(outcome_of(topology, one_way, 4 * megabyte, 4, 0).time, IsCloseTo(20_us + 4 * 100_us));
}

TEST(Simulation, AMulticastUsesEachLinkOnce) {
  Topology topology = star(5, 50_GBps, 1_us);
  const Pattern to_all = Pattern{.members = 5}.step({.pairing = from_root(5), .payload = slot(0), .in_switches = true});
  EXPECT_THAT([&] { outcome_of(topology, to_all, megabyte); }, is_refused_with("switches that can sum"));
  topology.devices.back().reduces = true;
  EXPECT_THAT(outcome_of(topology, to_all, megabyte).time, IsCloseTo(22_us));
}

TEST(Simulation, RefusesStepsThatWaitInACircle) {
  const Pattern circle = Pattern{.members = 3}.cascade({shift(3, 1), slot(0)});
  EXPECT_THAT([&] { outcome_of(star(3, 50_GBps, 1_us), circle, megabyte); }, is_refused_with("circle"));
}

// Ranks 4 and 6 are both even, so `destination` sends both flows by spine 0.
TEST(Simulation, RoutingDecidesWhetherTwoFlowsShareASpine) {
  Topology topology = two_level_fat_tree(2, 4, 2, 50_GBps, 1_us);
  const std::array<std::pair<Routing, Duration>, 3> cases{
      {{Routing::destination, 44_us}, {Routing::spray, 24_us}, {Routing::adaptive, 24_us}}};
  for (const auto& [routing, expected] : cases) {
    topology.routing = routing;
    EXPECT_THAT(time_of(topology, {{0, 4, megabyte}, {1, 6, megabyte}}), IsCloseTo(expected));
  }
}

}  // namespace
}  // namespace collsim
