// On one switch, each algorithm's time has a closed form.
#include <bit>
#include <cmath>

#include "sim/analysis/run.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

constexpr Bytes size = 240_MiB;
constexpr Duration a = 3_us + 2 * 1_us;  // α and two links.
constexpr Duration b = size / 50_GBps;   // Nβ
constexpr Duration g = size / 400_GBps;  // Nγ

Topology one_switch(int ranks) {
  Topology topology = star(ranks, 50_GBps, 1_us);
  topology.cost = {.alpha = 3_us, .reduce_rate = 400_GBps};
  return topology;
}

Duration time_of(Collective collective, const std::string& algorithm, int ranks) {
  return run(one_switch(ranks), {.collective = collective, .algorithm = algorithm, .sizes = {size}}).front().time;
}

Duration rabenseifner(int n) { return 2 * std::log2(n) * a + (2 * b + g) * (n - 1) / n; }

using enum Collective;

TEST(Formulas, HoldForAnyNumberOfRanks) {
  for (const int n : {2, 3, 8, 13, 40}) {
    SCOPED_TRACE(n);
    const double others = (n - 1.0) / n;
    EXPECT_THAT(time_of(all_reduce, "ring", n), IsCloseTo(2 * (n - 1) * a + (2 * b + g) * others));
    EXPECT_THAT(time_of(all_reduce, "direct", n), IsCloseTo(2 * a + (2 * b + g) * others));
    EXPECT_THAT(time_of(all_to_all, "direct", n), IsCloseTo(a + b * others));
  }
}

TEST(Formulas, HoldForPowersOfTwo) {
  for (const int n : {2, 4, 64}) {
    SCOPED_TRACE(n);
    EXPECT_THAT(time_of(all_reduce, "rabenseifner", n), IsCloseTo(rabenseifner(n)));
  }
}

// On a mesh, so that ranks which run ahead get in nobody's way.
TEST(Formulas, FoldingToAPowerOfTwoAddsTwoStepsOfTheWholeBuffer) {
  const Result result = run(full_mesh(12, 50_GBps, a), {.algorithm = "rabenseifner", .sizes = {size}}).front();
  EXPECT_THAT(result.time, IsCloseTo(2 * (a + b) + 2 * 3 * a + 2 * b * 7 / 8));
}

TEST(Formulas, OneRankTakesNoTime) {
  for (const char* algorithm : {"ring", "direct", "rabenseifner", "double-binary-tree"}) {
    EXPECT_EQ(time_of(all_reduce, algorithm, 1), 0_us);
  }
}

TEST(Formulas, TheDoubleBinaryTreeIsShallowWhenSmallAndNearFullRateWhenLarge) {
  const auto results = run(star(64, 50_GBps, 1_us), {.algorithm = "double-binary-tree", .sizes = {1_B, 1_GiB}});
  EXPECT_THAT(results[0].time, IsCloseTo(2 * 6 * 2_us, 1e-3));
  EXPECT_THAT(results[1].time / (2 * 1_GiB / 50_GBps), testing::AllOf(testing::Ge(1), testing::Le(1.1)));
}

}  // namespace
}  // namespace collsim
