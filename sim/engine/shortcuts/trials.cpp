#include "sim/engine/shortcuts/trials.h"

#include <algorithm>
#include <cmath>

#include "sim/core/threads.h"
#include "sim/schedule/census.h"

namespace collsim {

bool agree(Duration a, Duration b, double tolerance) {
  return std::abs((a - b).value()) <= tolerance * std::min(a, b).value();
}

Duration slope_between(const Trial& shorter, const Trial& longer) {
  return (longer.outcome.time - shorter.outcome.time) / (longer.length - shorter.length);
}

Outcome carried_on(const Trial& shorter, const Trial& longer, int length, Duration slope) {
  const std::int64_t transfers_each =
      (longer.outcome.transfers - shorter.outcome.transfers) / (longer.length - shorter.length);
  return {longer.outcome.time + slope * (length - longer.length),
          longer.outcome.transfers + transfers_each * (length - longer.length)};
}

bool TrialRunner::add(std::vector<Trial>& trials, const std::vector<int>& lengths, const Shorten& shorten) {
  std::vector<Schedule> schedules;
  for (const int length : lengths) transfers_left_ -= census_of(schedules.emplace_back(shorten(length))).transfers;
  if (transfers_left_ < 0) return false;

  const std::size_t first = trials.size();
  trials.resize(first + lengths.size());
  in_parallel(lengths.size(), [&](std::size_t index) {
    Trial& trial = trials[first + index];
    trial.length = lengths[index];
    trial.outcome = simulate_(schedules[index], trial.lanes);
  });
  return true;
}

}  // namespace collsim
