#include "sim/engine/engine.h"

#include <numeric>

#include "sim/schedule/builder.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace collsim {

using namespace symbols;

namespace {

Schedule on_all(const Pattern& pattern) {
  Channel channel{std::vector<Rank>(pattern.members)};
  std::iota(channel.ranks.begin(), channel.ranks.end(), 0);
  return {{{std::make_shared<Program>(build(pattern)), channel, 1_B}}};
}

Schedule ring(int p) {
  return on_all(Pattern{.members = p, .slots = p}.repeat(p - 1, {shift(p, 1), slot((self - round) % p)}));
}

Schedule all_at_once(int p) { return on_all(Pattern{.members = p, .slots = p}.step({everyone_else(p), slot(self)})); }

// The slow link's sender never waits, so it alone sets the time.
TEST(Engine, TimesALargeRingWithASlowLinkFromAFewRounds) {
  constexpr int p = 4096;
  Topology topology = star(p, 50_GBps, 1_us);
  topology.links[17].health = 0.5;
  const Network network{topology};
  const Outcome outcome = *Engine{network, ring(p), {}}.run({(1_GiB).value()});
  EXPECT_THAT(outcome.time, IsCloseTo((p - 1) * (2_us + 1_GiB / p / 25_GBps)));
  EXPECT_THAT(outcome.shortcuts, testing::Contains("extrapolation"));
  EXPECT_EQ(outcome.transfers, p * (p - 1));
}

TEST(Engine, TimesAWideStepFromItsLoads) {
  constexpr int p = 2048;
  const Topology topology = two_level_fat_tree(p / 32, 32, 4, 50_GBps, 1_us);
  const Network network{topology};
  const Outcome outcome = *Engine{network, all_at_once(p), {}}.run({(1_GiB).value()});
  EXPECT_THAT(outcome.time, IsCloseTo(4_us + 32 * (p - 32) / 4.0 * (1_GiB / p) / 50_GBps));
  EXPECT_THAT(outcome.shortcuts, testing::ElementsAre("lockstep"));
}

TEST(Engine, RefusesARunThatCannotFitInMemory) {
  constexpr int p = 1 << 18;
  const Topology topology = star(p, 50_GBps, 1_us);
  const Network network{topology};
  const Engine engine{network, all_at_once(p), {.exact = true}};
  EXPECT_THAT([&] { engine.run({}); }, is_refused_with("TiB of memory", "fewer ranks"));
  EXPECT_EQ(engine.run({}, {.in_flight = 1'000'000}), std::nullopt);
}

TEST(Engine, ReportsAllItsWorkAndStopsWhenAsked) {
  const Topology topology = star(300, 50_GBps, 1_us);
  const Network network{topology};
  for (const bool exact : {true, false}) {
    Progress progress;
    const Engine engine{network, ring(300), {.exact = exact, .progress = &progress}};
    engine.run({});
    EXPECT_EQ(progress.done(), 300 * 299);
    progress.stop();
    EXPECT_THROW(engine.run({}), Interrupted);
  }
}

}  // namespace
}  // namespace collsim
