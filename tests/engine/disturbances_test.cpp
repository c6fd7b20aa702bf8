// Late and slow ranks, faults during a run, jitter and background traffic.
#include <cmath>

#include "sim/engine/engine.h"
#include "sim/schedule/traffic.h"
#include "sim/topology/faults.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"
#include "tests/support/ranks.h"

namespace collsim {
namespace {

constexpr Bandwidth rate = 10_GBps;
constexpr Duration latency = 1_us;
constexpr Bytes size{1e7};  // A millisecond alone.

Outcome outcome_of(const Topology& topology, const Traffic& traffic, const Surroundings& surroundings = {},
                   Seed seed = 0) {
  const Network network{topology};
  return *Engine{network, schedule_of(traffic, all_ranks(topology)), {.seed = seed, .surroundings = surroundings}}.run(
      {});
}

Surroundings with_background(const Traffic& traffic, const std::vector<Rank>& ranks) {
  return {.background = {std::make_shared<const Schedule>(schedule_of(traffic, ranks))}};
}

TEST(LateRank, HoldsUpWhatItSendsOrReceivesAndNothingElse) {
  Topology topology = star(4, rate, latency);
  Faults{topology}.make_late("1=300us", {});
  const Duration alone = 2 * latency + size / rate;
  EXPECT_THAT(outcome_of(topology, {{0, 1, size}}).time, IsCloseTo(300_us + alone));
  EXPECT_THAT(outcome_of(topology, {{1, 0, size}}).time, IsCloseTo(300_us + alone));
  EXPECT_THAT(outcome_of(topology, {{2, 3, size}}).time, IsCloseTo(alone));
  EXPECT_THAT(outcome_of(topology, {{2, 3, size}, {3, 1, size, {0}}}).time, IsCloseTo(2 * alone));
}

TEST(TimedFault, SlowsOnlyWhatIsLeft) {
  Topology topology = star(2, rate, latency);
  degrade(topology, "0=0.25@402us", {});
  EXPECT_THAT(outcome_of(topology, {{0, 1, size}}).time, IsCloseTo(402_us + 4 * 600_us));
}

TEST(TimedFault, AfterTheEndChangesNothing) {
  Topology topology = star(2, rate, latency);
  cut(topology, topology.devices[2].name + "@2ms", {});
  EXPECT_THAT(outcome_of(topology, {{0, 1, size}}).time, IsCloseTo(2 * latency + size / rate));
}

TEST(TimedFault, SendsTheRestOfATransferAnotherWay) {
  for (const Routing routing : {Routing::destination, Routing::adaptive}) {
    // The two flows have a spine each, until one spine fails.
    Topology topology = two_level_fat_tree(2, 2, 2, rate, latency);
    topology.routing = routing;
    cut(topology, "spine0@504us", {});
    // The rerouted flow pays its four links again, while the other has the spine to itself.
    EXPECT_THAT(outcome_of(topology, {{0, 2, size}, {1, 3, size}}).time, IsCloseTo(504_us + 2 * 500_us));
    EXPECT_THAT(outcome_of(topology, {{0, 2, size}}).time, IsCloseTo(504_us + 4 * latency + 500_us));
  }
}

TEST(TimedFault, WaitsForALateRelay) {
  // One cut strikes while the transfer waits out its latency, and the other while it drains.
  for (const auto& [spec, left] : {std::pair{"0:1@0.5us", size}, std::pair{"0:1@501us", size / 2}}) {
    Topology topology = full_mesh(3, rate, latency);
    cut(topology, spec, {});
    Faults{topology}.make_late("2=5ms", {});
    EXPECT_THAT(outcome_of(topology, {{0, 1, size}}).time, IsCloseTo(5_ms + 2 * latency + (left + size) / rate));
  }
}

TEST(TimedFault, ThatStrandsARankIsRefused) {
  Topology topology = star(2, rate, latency);
  cut(topology, topology.devices[2].name + "@0.5ms", {});
  EXPECT_THROW(outcome_of(topology, {{0, 1, size}}), InputError);
  EXPECT_THROW(cut(topology, "1@1ms", {}), InputError);
}

TEST(Background, RepeatsForAsLongAsTheRunLasts) {
  const Topology topology = star(3, rate, {});
  const Outcome outcome = outcome_of(topology, {{0, 2, size}}, with_background({{1, 2, size / 7.3}}, {1, 2}));
  EXPECT_THAT(outcome.time, IsCloseTo(2 * size / rate));
  EXPECT_EQ(outcome.transfers, 1);
}

TEST(Background, IsNotWaitedFor) {
  const Topology topology = star(4, rate, {});
  EXPECT_THAT(outcome_of(topology, {{0, 1, size}}, with_background({{2, 3, 100 * size}}, {2, 3})).time,
              IsCloseTo(size / rate));
  EXPECT_THAT(outcome_of(topology, {{0, 1, size}}, with_background({{2, 2, size}}, {2})).time, IsCloseTo(size / rate));
}

TEST(Background, ThatWouldRepeatWithoutEndIsRefused) {
  EXPECT_THROW(outcome_of(star(3, rate, {}), {{0, 2, 8_GiB}}, with_background({{1, 2, 1_B}}, {1, 2})), InputError);
}

TEST(Jitter, HasTheQuantilesOfAnExponential) {
  const Topology topology = star(2, rate, {});
  const Duration alone = size / rate;
  for (const Jitter jitter : {Jitter{.delay = alone / 10}, Jitter{.slowdown = 0.1}}) {
    const Outcome outcome = outcome_of(topology, {{0, 1, size}}, {.jitter = jitter, .trials = 2001});
    EXPECT_THAT(outcome.time - alone, IsCloseTo(alone / 10 * std::log(2), 0.1));
    EXPECT_THAT(outcome.trials[1800] - alone, IsCloseTo(alone / 10 * std::log(10), 0.1));
    EXPECT_GE(outcome.trials.front(), alone);
  }
}

TEST(Jitter, FollowsTheSeed) {
  const auto time_with = [](Seed seed) {
    return outcome_of(star(2, rate, {}), {{0, 1, size}}, {.jitter = {5_us}}, seed).time;
  };
  EXPECT_EQ(time_with(1), time_with(1));
  EXPECT_NE(time_with(1), time_with(2));
}

}  // namespace
}  // namespace collsim
