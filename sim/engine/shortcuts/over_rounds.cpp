#include "sim/engine/shortcuts/over_rounds.h"

#include <algorithm>

#include "sim/engine/shortcuts/pace.h"

namespace collsim {
namespace {

constexpr int first_length = 4;
/// Lanes that contend can take a while to find their rhythm.
constexpr int first_window_if_contended = 16;

/// A pace that lasts must be set by a lane that never waits, or be shared by all. And no lane may be slower still, or
/// it would come to set the pace later; but one can fall behind just once, as a wave of delay passes it.
bool pace_will_last(const Trial& first, const Trial& second, const Trial& third) {
  const Duration pace = slope_between(second, third);
  const auto lane_pace = [](Duration LaneTimes::*time, std::size_t lane, const Trial& from, const Trial& to) {
    return (to.lanes[lane].*time - from.lanes[lane].*time) / (to.length - from.length);
  };
  Duration busiest;
  bool is_shared = true;
  for (std::size_t lane = 0; lane < third.lanes.size(); ++lane) {
    const Duration busy = lane_pace(&LaneTimes::busy, lane, second, third);
    const Duration own_pace = lane_pace(&LaneTimes::end, lane, second, third);
    const Duration lasting = std::min(own_pace, lane_pace(&LaneTimes::end, lane, first, second));
    if (std::max(busy, lasting) > pace * (1 + pace_tolerance)) return false;
    busiest = std::max(busiest, busy);
    is_shared = is_shared && agree(own_pace, pace);
  }
  return is_shared || agree(busiest, pace);
}

Schedule with_lengths(Schedule schedule, const RepeatLengths& lengths) {
  for (Part& part : schedule.parts) {
    Program program = *part.program;
    for (Program::Step& step : program.steps) {
      if (lengths.contains(step.repeat.first)) step.rounds = lengths.at(step.repeat.first);
    }
    for (Program::Wait& wait : program.waits)
      wait.rounds = std::min(wait.rounds, program.steps[program.sends[wait.send].step].rounds);
    part.program = std::make_shared<const Program>(std::move(program));
  }
  return schedule;
}

/// With one repeat at its full length.
std::optional<Outcome> lengthened(const Trial& shortest, int rounds, int first_window,
                                  const TrialRunner::Shorten& shorten, TrialRunner& runner) {
  std::vector<Trial> trials{shortest};
  for (int window = first_window; 3 * window <= rounds && runner.add(trials, {2 * window, 3 * window}, shorten);
       window *= 4) {
    const Trial& shorter = trials.end()[-2];
    const Duration slope = slope_between(shorter, trials.back());
    if (agree(slope_between(trials.end()[-3], shorter), slope) &&
        pace_will_last(trials.end()[-3], shorter, trials.back())) {
      return carried_on(shorter, trials.back(), rounds, slope);
    }
  }
  return std::nullopt;
}

}  // namespace

RepeatLengths long_repeats(const Schedule& schedule) {
  std::optional<RepeatLengths> common;
  for (const Part& part : schedule.parts) {
    if (part.program->lanes.size() != 1) return {};
    RepeatLengths lengths;
    for (const Program::Step& step : part.program->steps) {
      if (step.rounds >= shortest_worth_cutting) lengths[step.repeat.first] = step.rounds;
    }
    if (common.value_or(lengths) != lengths) return {};
    common = lengths;
  }
  return common.value_or(RepeatLengths{});
}

/// Each repeat is lengthened by itself, as each may have its pace set in another way.
std::optional<Outcome> extrapolate_rounds(const Schedule& schedule, const RepeatLengths& repeats, Pricer& pricer,
                                          bool trusts_trials, TrialRunner& runner) {
  const bool is_contended = pricer.adapts() || !pace_of(schedule, pricer).is_uncontended();
  if (is_contended && !trusts_trials) return std::nullopt;
  const int window = is_contended ? first_window_if_contended : first_length;

  RepeatLengths all_short = repeats;
  for (auto& [repeat, length] : all_short) length = first_length;
  std::vector<Trial> first;
  if (!runner.add(first, {first_length}, [&](int /*length*/) { return with_lengths(schedule, all_short); }))
    return std::nullopt;

  const Outcome& shortest = first.front().outcome;
  Outcome total = shortest;
  for (const auto& repeat : repeats) {
    const auto shorten = [&](int length) {
      RepeatLengths lengths = all_short;
      lengths[repeat.first] = length;
      return with_lengths(schedule, lengths);
    };
    const std::optional<Outcome> longer = lengthened(first.front(), repeat.second, window, shorten, runner);
    if (!longer) return std::nullopt;
    total.time += longer->time - shortest.time;
    total.transfers += longer->transfers - shortest.transfers;
  }
  return total;
}

}  // namespace collsim
