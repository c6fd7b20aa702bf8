#include "sim/core/threads.h"

#include <atomic>
#include <cstdlib>
#include <stdexcept>
#include <vector>

#include <gmock/gmock.h>

namespace collsim {
namespace {

TEST(InParallel, DoesEachTaskOfNestedLoopsOnce) {
  constexpr std::size_t side = 9;
  std::vector<int> visits(side * side);
  in_parallel(side,
              [&](std::size_t row) { in_parallel(side, [&](std::size_t column) { ++visits[row * side + column]; }); });
  EXPECT_THAT(visits, testing::Each(1));
}

TEST(InParallel, AnExceptionReachesTheCallerAndCutsNoInnerLoopShort) {
  constexpr int count = 10'000;
  std::atomic<bool> has_begun = false;
  std::atomic<int> done = 0;
  const auto loop = [&] {
    has_begun = true;
    in_parallel(count, [&](std::size_t /*index*/) { ++done; });
  };
  const auto fail = [] { throw std::runtime_error{"failed"}; };
  EXPECT_THAT([&] { in_parallel(loop, fail); }, testing::Throws<std::runtime_error>());
  EXPECT_EQ(done, has_begun ? count : 0);
}

#ifdef COLLSIM_PLAIN_THREADS
TEST(InParallel, ThreadSanitizerSeesARaceBetweenTasks) {
  const auto race = [] {
    int sum = 0;
    in_parallel(2, [&](std::size_t /*index*/) { ++sum; });
    std::exit(0);
  };
  EXPECT_DEATH(race(), "data race");
}
#endif

}  // namespace
}  // namespace collsim
