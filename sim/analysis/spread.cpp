#include "sim/analysis/spread.h"

#include <cmath>
#include <vector>

#include <boost/math/statistics/univariate_statistics.hpp>

namespace collsim {

std::optional<Spread> spread_of(std::span<const Duration> times) {
  if (times.size() < 2) return std::nullopt;
  std::vector<double> seconds;
  for (const Duration time : times) seconds.push_back(time.value());
  return Spread{.trials = static_cast<int>(times.size()),
                .least = times.front(),
                .p99 = times[(99 * times.size() + 99) / 100 - 1],
                .most = times.back(),
                .deviation = Duration{std::sqrt(boost::math::statistics::sample_variance(seconds))}};
}

}  // namespace collsim
