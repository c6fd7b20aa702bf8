// On one switch, each algorithm's time has a closed form.
#include <cmath>

#include "sim/analysis/run.h"
#include "tests/analysis/one_switch.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

using namespace closed_form;

Duration time_of(Collective collective, const std::string& algorithm, int ranks) {
  return run(one_switch(ranks), {.collective = collective, .algorithm = algorithm, .sizes = {size}}).front().time;
}

using enum Collective;

TEST(Formulas, HoldForAnyNumberOfRanks) {
  for (const int n : {2, 3, 8, 13, 40}) {
    SCOPED_TRACE(n);
    const double others = (n - 1.0) / n;
    const double steps = std::ceil(std::log2(n));
    EXPECT_THAT(time_of(all_reduce, "ring", n), IsCloseTo(2 * (n - 1) * a + (2 * b + g) * others));
    EXPECT_THAT(time_of(all_reduce, "direct", n), IsCloseTo(2 * a + (2 * b + g) * others));
    EXPECT_THAT(time_of(all_reduce, "one-shot", n), IsCloseTo(a + (n - 1) * (b + g)));
    EXPECT_THAT(time_of(all_gather, "ring", n), IsCloseTo((n - 1) * a + b * others));
    EXPECT_THAT(time_of(all_gather, "direct", n), IsCloseTo(a + b * others));
    EXPECT_THAT(time_of(all_gather, "bruck", n), IsCloseTo(steps * a + b * others));
    EXPECT_THAT(time_of(all_gather, "pat", n), IsCloseTo(steps * a + b * others));
    EXPECT_THAT(time_of(reduce_scatter, "ring", n), IsCloseTo((n - 1) * a + (b + g) * others));
    EXPECT_THAT(time_of(reduce_scatter, "direct", n), IsCloseTo(a + (b + g) * others));
    EXPECT_THAT(time_of(reduce_scatter, "bruck", n), IsCloseTo(steps * a + (b + g) * others));
    EXPECT_THAT(time_of(reduce_scatter, "pat", n), IsCloseTo(steps * a + (b + g) * others));
    EXPECT_THAT(time_of(all_to_all, "direct", n), IsCloseTo(a + b * others));
    EXPECT_THAT(time_of(all_to_all, "pairwise", n), IsCloseTo((n - 1) * a + b * others));
    EXPECT_THAT(time_of(gather, "direct", n), IsCloseTo(a + b * others));
    EXPECT_THAT(time_of(scatter, "direct", n), IsCloseTo(a + b * others));
    EXPECT_THAT(time_of(send_recv, "direct", n), IsCloseTo(a + b));
    EXPECT_THAT(time_of(barrier, "dissemination", n), IsCloseTo(steps * a));
    EXPECT_THAT(time_of(barrier, "direct", n), IsCloseTo(a));
  }
}

TEST(Formulas, HoldForPowersOfTwo) {
  for (const int n : {2, 4, 64}) {
    SCOPED_TRACE(n);
    const double others = (n - 1.0) / n;
    const double k = std::log2(n);
    EXPECT_THAT(time_of(all_reduce, "rabenseifner", n), IsCloseTo(2 * k * a + (2 * b + g) * others));
    EXPECT_THAT(time_of(all_reduce, "swing", n), IsCloseTo(2 * k * a + (2 * b + g) * others));
    EXPECT_THAT(time_of(all_reduce, "recursive-doubling", n), IsCloseTo(k * (a + b + g)));
    EXPECT_THAT(time_of(all_gather, "recursive-doubling", n), IsCloseTo(k * a + b * others));
    EXPECT_THAT(time_of(reduce_scatter, "recursive-halving", n), IsCloseTo(k * a + (b + g) * others));
    EXPECT_THAT(time_of(broadcast, "binomial-tree", n), IsCloseTo(k * (a + b)));
    EXPECT_THAT(time_of(reduce, "binomial-tree", n), IsCloseTo(k * (a + b + g)));
    EXPECT_THAT(time_of(broadcast, "scatter-all-gather", n), IsCloseTo((k + n - 1) * a + 2 * b * others));
    EXPECT_THAT(time_of(reduce, "reduce-scatter-gather", n), IsCloseTo((k + n - 1) * a + (2 * b + g) * others));
    EXPECT_THAT(time_of(all_to_all, "bruck", n), IsCloseTo(k * (a + b / 2)));
    EXPECT_THAT(time_of(gather, "binomial-tree", n), IsCloseTo(k * a + b * others));
    EXPECT_THAT(time_of(scatter, "binomial-tree", n), IsCloseTo(k * a + b * others));
  }
}

TEST(Formulas, AChainIsAPipelineOfItsLinks) {
  const Result result = run(one_switch(10), {.collective = broadcast, .algorithm = "chain", .sizes = {size}}).front();
  EXPECT_EQ(result.chunks, std::round(std::sqrt(8 * (b / a))));
  EXPECT_THAT(result.time, IsCloseTo((result.chunks + 8) * (a + b / result.chunks)));
}

// A rank's link carries all its data and its own block again, each way, and the switch does the adding.
TEST(Formulas, NvlsSendsTheBufferLittleMoreThanOnce) {
  Topology topology = one_switch(8);
  topology.devices.back().reduces = true;
  const auto results = run(topology, {.algorithm = "nvls", .sizes = {8_B, 64_GiB}});
  EXPECT_THAT(results[0].time, IsCloseTo(2 * (a + 8_B / 50_GBps)));
  EXPECT_THAT(results[1].time, IsCloseTo(64_GiB * 9 / 8 / 50_GBps, 0.02));
  EXPECT_TRUE(results[1].in_switches);
}

// Four leaves of eight: the 1/8 of the buffer that each rank owns crosses the spines, at full rate.
TEST(Formulas, AHierarchyAddsItsLevels) {
  const Topology topology = two_level_fat_tree(4, 8, 8, 50_GBps, 1_us);
  const auto time = [&](Collective collective, const char* algorithm) {
    return run(topology, {.collective = collective, .algorithm = algorithm, .sizes = {size}}).front().time;
  };
  const Duration phase = (2_us + b * 7 / 8) + (2 * 4_us + b / 8 * 3 / 4);
  EXPECT_THAT(time(all_gather, "hierarchical"), IsCloseTo(phase));
  EXPECT_THAT(time(reduce_scatter, "hierarchical"), IsCloseTo(phase));
  EXPECT_THAT(time(all_reduce, "hierarchical"), IsCloseTo(2 * phase));
  EXPECT_THAT(time(all_to_all, "two-level"), IsCloseTo((2_us + b * 7 / 8) + (4_us + b * 3 / 4)));
}

// Rank 2 takes in 3 + 5 MB, which is more than anyone sends.
TEST(Formulas, AnUnevenAllToAllIsBoundByItsBusiestLink) {
  constexpr Bytes mb = 1'000'000_B;
  const SizeMatrix matrix{3, {0_B, 1 * mb, 3 * mb, 0_B, 1 * mb, 5 * mb, 2 * mb, 0_B, 0_B}};
  for (const char* algorithm : {"direct", "two-level"}) {
    const auto results =
        run(one_switch(3),
            {.collective = all_to_all, .algorithm = algorithm, .sizes = {6 * mb, 12 * mb}, .matrix = matrix});
    EXPECT_THAT(results[0].time, IsCloseTo(a + 8 * mb / 50_GBps));
    EXPECT_THAT(results[1].time, IsCloseTo(a + 16 * mb / 50_GBps));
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
