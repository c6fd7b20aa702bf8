#include "sim/engine/shortcuts/over_rounds.h"

#include <algorithm>

namespace collsim {
namespace {

constexpr int first_length = 4;

/// A pace that lasts must be set by a lane that never waits, or be shared by all. And no lane may be slower still, or
/// it would come to set the pace later.
bool pace_will_last(const Trial& shorter, const Trial& longer) {
  const Duration added = longer.outcome.time - shorter.outcome.time;
  Duration most_busy;
  Duration least_delay = Duration::infinite();
  for (std::size_t lane = 0; lane < longer.lanes.size(); ++lane) {
    const Duration busy = longer.lanes[lane].busy - shorter.lanes[lane].busy;
    const Duration delay = longer.lanes[lane].end - shorter.lanes[lane].end;
    if (std::max(busy, delay) > added * (1 + pace_tolerance)) return false;
    most_busy = std::max(most_busy, busy);
    least_delay = std::min(least_delay, delay);
  }
  return agree(most_busy, added) || agree(least_delay, added);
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
std::optional<Outcome> lengthened(const Trial& shortest, int rounds, const TrialRunner::Shorten& shorten,
                                  TrialRunner& runner) {
  std::vector<Trial> trials{shortest};
  for (int window = first_length; 3 * window <= rounds && runner.add(trials, {2 * window, 3 * window}, shorten);
       window *= 4) {
    const Trial& shorter = trials.end()[-2];
    const Duration slope = slope_between(shorter, trials.back());
    if (agree(slope_between(trials.end()[-3], shorter), slope) && pace_will_last(shorter, trials.back())) {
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
std::optional<Outcome> extrapolate_rounds(const Schedule& schedule, const RepeatLengths& repeats, TrialRunner& runner) {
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
    const std::optional<Outcome> longer = lengthened(first.front(), repeat.second, shorten, runner);
    if (!longer) return std::nullopt;
    total.time += longer->time - shortest.time;
    total.transfers += longer->transfers - shortest.transfers;
  }
  return total;
}

}  // namespace collsim
