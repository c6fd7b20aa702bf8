#include "sim/analysis/check/judgement.h"

#include <algorithm>
#include <cmath>

namespace collsim::checking {
namespace {

/// No range is narrower than this factor, as the likely ones rest on few sites.
constexpr double least_margin = 1.12;
/// Speed is no fault, and a well-tuned site is up to this much faster than another on like hardware.
constexpr double least_fast_margin = 1.3;
/// But none beats the bound by more than noise.
constexpr double noise = 1.06;
/// No range is widened past this.
constexpr double most_margin = 2;

constexpr int usual_window = 5;
/// The last sizes show the bandwidth, and are steady enough to be judged by themselves.
constexpr int last_window = 3;
/// In a sparse sweep, a size that is smaller than the last by more than this factor says little of the bandwidth.
constexpr double widest_last_window = 16;

double widened(double margin) { return std::clamp(margin * margin, least_margin, std::max(margin, most_margin)); }

/// 1 at the top of the normal range, 0 as expected, and -1 at its bottom.
double score_of(const Result& expected, Duration measured) {
  const NormalRange range = normal_range(expected);
  const double limit = measured > expected.time ? range.most / expected.time : expected.time / range.least;
  return std::log(measured / expected.time) / std::log(limit);
}

Judgement judge_window(std::span<const Result> expected, std::span<const Duration> measured, int first, int count) {
  std::vector<double> scores;
  std::vector<double> factors;
  for (int place = first; place < first + count; ++place) {
    scores.push_back(score_of(expected[place], measured[place]));
    factors.push_back(measured[place] / expected[place].time);
  }
  const double score = median_of(scores);
  const Health abnormal = score > 0 ? Health::slow : Health::too_fast;
  return {std::abs(score) > 1 ? abnormal : Health::normal, first, first + count - 1, median_of(factors),
          std::abs(score)};
}

}  // namespace

NormalRange normal_range(const Result& expected) {
  const double fast_margin = std::max(widened(expected.time / expected.likely->low), least_fast_margin);
  return {std::max(expected.time / fast_margin, expected.bound / noise),
          expected.time * widened(expected.likely->high / expected.time)};
}

Judgement judge(std::span<const Result> expected, std::span<const Duration> measured) {
  const auto count = static_cast<int>(expected.size());
  int last = std::min(count, last_window);
  while (last > 1 && expected[count - last].size * widest_last_window < expected.back().size) --last;
  Judgement worst = judge_window(expected, measured, count - last, last);
  for (int first = 0; first + usual_window <= count; ++first) {
    const Judgement window = judge_window(expected, measured, first, usual_window);
    if (window.gravity() > worst.gravity()) worst = window;
  }
  return worst;
}

bool leans_slow(std::span<const Result> expected, std::span<const Duration> measured) {
  constexpr int fewest_sizes = 10;
  const auto count = static_cast<int>(expected.size());
  double least = 1;
  double most = 1;
  for (int first = 0; first + last_window <= count; ++first) {
    const double factor = judge_window(expected, measured, first, last_window).factor;
    least = std::min(least, factor);
    most = std::max(most, factor);
  }
  return count >= fewest_sizes && most > least_margin && least > 1 / least_fast_margin;
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace collsim::checking
