#include "sim/engine/shortcuts/over_chunks.h"

#include <algorithm>
#include <cmath>

#include "sim/engine/shortcuts/pace.h"

namespace collsim {
namespace {

constexpr int shortest_trial = 8;
constexpr int most_attempts = 2;
constexpr int least_fillings = 25;
/// The pace is taken halfway between the trials' and the upper limit, so they may be this far apart.
constexpr double limit_tolerance = 0.005;

}  // namespace

std::optional<Outcome> extrapolate_chunks(const Schedule& schedule, Pricer& pricer, TrialRunner& runner) {
  const Pace pace = pace_of(schedule, pricer);
  if (pricer.adapts() || !agree(pace.fastest(), pace.slowest())) return std::nullopt;
  const int chunks = schedule.parts.front().chunks;
  const auto shorten = [&](int length) { return schedule.scaled(static_cast<double>(length) / chunks, length); };

  // Stages that have not run together yet might slow each other down, so a trial must fill the pipeline.
  std::vector<Trial> trials;
  int length = shortest_trial;
  if (pace.has_sharing) {
    if (!runner.add(trials, {1}, shorten)) return std::nullopt;
    const double chunks_to_fill = std::min<double>(trials.front().outcome.time / pace.fastest(), chunks);
    // Sharing also changes how long the pipeline takes to fill and empty, by up to a tenth.
    if (chunks < least_fillings * chunks_to_fill) return std::nullopt;
    length = std::max(length, static_cast<int>(std::ceil(2 * chunks_to_fill)));
  }
  for (int attempt = 0; attempt < most_attempts; ++attempt, length *= 2) {
    if (4 * length >= chunks || !runner.add(trials, {length, length * 5 / 4}, shorten)) break;
    const Duration slope = slope_between(trials.end()[-2], trials.back());
    if (slope < pace.fastest() * (1 - pace_tolerance) || !agree(slope, pace.slowest(), limit_tolerance)) continue;
    return carried_on(trials.end()[-2], trials.back(), chunks, std::max((slope + pace.slowest()) / 2, pace.fastest()));
  }
  return std::nullopt;
}

}  // namespace collsim
