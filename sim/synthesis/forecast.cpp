#include "sim/synthesis/forecast.h"

#include <algorithm>

namespace collsim::synthesis {
namespace {

/// A hop is in use if it has any `actions`.
double crowding_of(const Hops& hops, const std::vector<unsigned>& actions) {
  std::vector<HopId> used;
  std::vector<int> users(hops.resources());
  for (HopId hop = 0; hop < hops.size(); ++hop) {
    if (actions[hop] == 0) continue;
    used.push_back(hop);
    for (const Load& load : hops[hop].loads) ++users[load.resource];
  }
  const auto users_of = [&](const Load& load) { return users[load.resource]; };
  double sum = 0;
  for (const HopId hop : used) sum += users_of(std::ranges::max(hops[hop].loads, {}, users_of));
  return sum / static_cast<double>(used.size());
}

}  // namespace

Forecast::Forecast(const Hops& hops, const Timetable& timetable)
    : steps_{timetable.steps}, busy_before_(steps_ + 1, std::vector<Duration>(hops.resources())) {
  std::vector<std::vector<HopId>> used_by_step(steps_);
  std::vector<std::vector<bool>> is_used(steps_, std::vector<bool>(hops.size()));
  std::vector<unsigned> actions(hops.size());  // A bit for each.
  for (const Move& move : timetable.moves) {
    const double share = static_cast<double>(move.slots) / timetable.slots;
    std::vector<Duration>& busy = busy_before_[move.step + 1];
    for (const Load& load : hops[move.hop].loads) busy[load.resource] += load.per_byte * share;
    if (move.handling.action == Action::reduce) {
      for (const Load& load : hops.reducer(hops[move.hop].to)) busy[load.resource] += load.per_byte * share;
    }
    if (!is_used[move.step][move.hop]) used_by_step[move.step].push_back(move.hop);
    is_used[move.step][move.hop] = true;
    const unsigned action = 1U << static_cast<unsigned>(move.handling.action);
    streams_ += (actions[move.hop] & action) == 0 ? 1 : 0;
    actions[move.hop] |= action;
    crossings_ += move.slots;
  }
  for (int step = 1; step <= steps_; ++step)
    std::ranges::transform(busy_before_[step], busy_before_[step - 1], busy_before_[step].begin(), std::plus{});
  follow_latency(hops, used_by_step);
  crowding_ = crowding_of(hops, actions);
}

void Forecast::follow_latency(const Hops& hops, const std::vector<std::vector<HopId>>& used_by_step) {
  std::vector<Duration> ready(hops.members());
  for (const std::vector<HopId>& used : used_by_step) {
    const std::vector<Duration> before = ready;
    for (const HopId id : used) {
      const Hop& hop = hops[id];
      for (const int end : {hop.from, hop.to}) ready[end] = std::max(ready[end], before[hop.from] + hop.latency);
      longest_hop_ = std::max(longest_hop_, hop.latency);
    }
    transfers_ += std::ssize(used);
  }
  latency_ = std::ranges::max(ready);
}

Duration Forecast::busiest_during(int first_step, int end_step) const {
  const std::vector<Duration>& before = busy_before_[std::max(first_step, 0)];
  const std::vector<Duration>& after = busy_before_[std::min(end_step, steps_)];
  Duration busiest;
  for (std::size_t resource = 0; resource < after.size(); ++resource)
    busiest = std::max(busiest, after[resource] - before[resource]);
  return busiest;
}

Duration Forecast::draining(int chunks) const {
  // Once the pipeline is full, its steps are all alike.
  const int full_steps = std::max(chunks - steps_, 0);
  const int overlap = chunks - full_steps;
  Duration sum = busiest() * full_steps;
  for (int end = 1; end < steps_ + overlap; ++end) sum += busiest_during(end - overlap, end);
  return sum / chunks;
}

}  // namespace collsim::synthesis
