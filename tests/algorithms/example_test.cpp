// The example of docs/adding-an-algorithm.md is right, as fast as the page says, and shown there as it is.

#include <fstream>
#include <iterator>

#include "examples/two_way_ring.h"
#include "sim/engine/engine.h"
#include "sim/schedule/builder.h"
#include "sim/schedule/verifier/verifier.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"
#include "tests/support/ranks.h"

namespace collsim {
namespace {

using testing::HasSubstr;

constexpr Bytes size = 240_MiB;

std::string flaw_in(const Pattern& pattern, Collective collective) {
  const std::optional<Flaw> flaw = verify(build(pattern), collective);
  return flaw ? describe(*flaw) : "";
}

Duration time_on(Topology topology) {
  topology.cost = {.alpha = 3_us, .reduce_rate = 400_GBps};
  const Network network{topology};
  std::vector<Rank> group = all_ranks(topology);
  const Engine engine{network, plan_two_way_ring({network, group}).per_byte, {.exact = true}};
  return engine.run({.factor = size / 1_B}).value().time;
}

Topology ring_of(int ranks) {
  Topology topology = unlinked_ranks(ranks, "ring");
  for (Rank rank = 0; rank < ranks; ++rank) add_link(topology, rank, (rank + 1) % ranks, 50_GBps, 1_us);
  return topology;
}

std::string source_file(const std::string& path) {
  std::ifstream file{COLLSIM_SOURCE_DIR "/" + path};
  return {std::istreambuf_iterator<char>{file}, {}};
}

TEST(TwoWayRing, IsVerifiedForOneTo33Ranks) {
  for (int p = 1; p <= 33; ++p) {
    EXPECT_EQ(flaw_in(two_way_ring_all_gather(p), Collective::all_gather), "") << p;
    EXPECT_EQ(flaw_in(two_way_ring_reduce_scatter(p), Collective::reduce_scatter), "") << p;
    EXPECT_EQ(flaw_in(two_way_ring_all_reduce(p), Collective::all_reduce), "") << p;
  }
}

TEST(TwoWayRing, MatchesItsFormulas) {
  for (int n = 3; n <= 33; ++n) {
    const int steps = 2 * (n / 2);
    const Duration block = size / n / 50_GBps;
    const Duration adding = (n - 1) * (size / n / 400_GBps);
    EXPECT_THAT(time_on(ring_of(n)), IsCloseTo(steps * (3_us + 1_us + block) + adding)) << n;
    EXPECT_THAT(time_on(star(n, 50_GBps, 1_us)), IsCloseTo(steps * (3_us + 2_us) + 2 * (n - 1) * block + adding)) << n;
  }
}

TEST(TwoWayRing, IsShownOnItsPageAsItIs) {
  EXPECT_THAT(source_file("docs/adding-an-algorithm.md"),
              HasSubstr("```cpp\n" + source_file("examples/two_way_ring.h") + "```\n"));
}

TEST(TwoWayRing, GivesTheMessageOnItsPageWithoutItsLastStep) {
  Pattern pattern = two_way_ring_all_gather(4);
  pattern.lanes.back().pop_back();
  const std::string message = flaw_in(pattern, Collective::all_gather);
  EXPECT_EQ(message, "member 0: output slot 2 ends up empty");  // Member 2 is the one opposite.
  EXPECT_THAT(source_file("docs/adding-an-algorithm.md"), HasSubstr(message));
}

}  // namespace
}  // namespace collsim
