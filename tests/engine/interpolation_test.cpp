#include "sim/engine/shortcuts/interpolation.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "tests/support/matchers.h"

namespace collsim {
namespace {

constexpr std::int64_t quick = 1000;

/// Sweeps 1 to 2^20, expects `time_at` for each size, and gives the number of runs.
int runs_to_sweep(const std::function<Duration(double)>& time_at, std::int64_t simulated = 2 * quick) {
  std::vector<double> factors;
  for (int power = 0; power <= 20; ++power) factors.push_back(std::pow(2.0, power));
  std::atomic<int> runs = 0;
  const auto outcomes = interpolate(factors, quick, [&](double factor) {
    ++runs;
    return Outcome{.time = time_at(factor), .simulated = simulated};
  });
  for (std::size_t index = 0; index < factors.size(); ++index)
    EXPECT_THAT(outcomes[index]->time, IsCloseTo(time_at(factors[index]))) << factors[index];
  return runs;
}

Duration straight(double factor) { return 1_us * (5 + factor / 100); }

TEST(Interpolation, AStraightLineTakesThreeRuns) { EXPECT_EQ(runs_to_sweep(straight), 3); }

TEST(Interpolation, QuickRunsAreAllMade) { EXPECT_EQ(runs_to_sweep(straight, quick), 21); }

TEST(Interpolation, FindsABendAtAnySize) {
  for (int power = 0; power < 20; ++power) {
    const double bend = 1.5 * std::pow(2.0, power);
    EXPECT_LT(runs_to_sweep([&](double factor) { return 1_us * std::max(bend, factor); }), 12) << bend;
  }
}

TEST(Interpolation, SizesThatAreOverTheBudgetStayEmpty) {
  const auto outcomes = interpolate(std::vector{1.0, 2.0, 2.0, 4.0, 8.0}, quick, [](double factor) {
    return factor < 8 ? std::optional{Outcome{.time = straight(factor), .simulated = 2 * quick}} : std::nullopt;
  });
  EXPECT_EQ(std::ranges::count_if(outcomes, &std::optional<Outcome>::has_value), 4);
}

}  // namespace
}  // namespace collsim
