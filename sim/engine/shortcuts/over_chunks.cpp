#include "sim/engine/shortcuts/over_chunks.h"

#include <algorithm>
#include <cmath>

#include "sim/engine/shortcuts/pace.h"

namespace collsim {
namespace {

constexpr int shortest_trial = 8;

/// The pace to go on at, if the trials show one.
std::optional<Duration> settled_pace(const std::vector<Trial>& trials, const Pace& pace, bool trusts_trials) {
  const Duration slope = slope_between(trials.end()[-2], trials.back());
  if (slope < pace.fastest() * (1 - pace_tolerance)) return std::nullopt;
  // In a large system some lane is nearly always at its slowest, and that one sets the pace.
  if (agree(slope, pace.slowest(), 2.5 * pace_tolerance)) return std::max((slope + pace.slowest()) / 2, pace.fastest());
  const bool is_straight = trials.size() > 3 && agree(slope_between(trials.end()[-3], trials.end()[-2]), slope);
  return trusts_trials && is_straight ? std::optional{std::max(slope, pace.fastest())} : std::nullopt;
}

}  // namespace

std::optional<Outcome> extrapolate_chunks(const Schedule& schedule, Pricer& pricer, bool trusts_trials,
                                          TrialRunner& runner) {
  const Pace pace = pace_of(schedule, pricer);
  if (!trusts_trials && (pricer.adapts() || !agree(pace.fastest(), pace.slowest()))) return std::nullopt;
  const int chunks = schedule.parts.front().chunks;
  const auto shorten = [&](int length) { return schedule.scaled(static_cast<double>(length) / chunks, length); };

  // Stages that have not run together yet might slow each other down, so a trial must fill the pipeline.
  std::vector<Trial> trials;
  int length = shortest_trial;
  if (!pace.is_uncontended()) {
    if (!runner.add(trials, {1}, shorten)) return std::nullopt;
    const double chunks_to_fill = std::min<double>(trials.front().outcome.time / pace.fastest(), chunks);
    length = std::max(length, static_cast<int>(std::ceil(2 * chunks_to_fill)));
  }
  for (; 4 * length < chunks && runner.add(trials, {length, length * 5 / 4}, shorten); length *= 2) {
    if (const std::optional<Duration> slope = settled_pace(trials, pace, trusts_trials)) {
      return carried_on(trials.end()[-2], trials.back(), chunks, *slope);
    }
  }
  return std::nullopt;
}

}  // namespace collsim
