#include "sim/cost/pipeline.h"

#include <gtest/gtest.h>

namespace collsim {
namespace {

TEST(BestChunkCount, BeatsItsNeighbours) {
  const Pipeline pipeline{.stages = 10, .latency = 1_us, .busy_time = 400_us};
  const auto time = [&](int chunks) { return (chunks + 9) * (1_us + 400_us / chunks); };
  const int best = best_chunk_count(pipeline);
  EXPECT_LT(time(best), time(best - 1));
  EXPECT_LT(time(best), time(best + 1));
}

TEST(BestChunkCount, IsOneWhenThereIsNothingToOverlap) {
  EXPECT_EQ(best_chunk_count({.stages = 1, .latency = 1_us, .busy_time = 1_ms}), 1);
  EXPECT_EQ(best_chunk_count({.stages = 10, .latency = 1_us, .busy_time = 1_ns}), 1);
}

TEST(BestChunkCount, WithNoLatencyStopsAtOnePercentForFilling) {
  EXPECT_EQ(best_chunk_count({.stages = 4, .busy_time = 1_ms}), 300);
}

}  // namespace
}  // namespace collsim
