#include "sim/engine/shortcuts/over_rounds.h"

#include <algorithm>
#include <span>

#include "sim/engine/shortcuts/pace.h"

namespace collsim {
namespace {

constexpr int first_length = 4;
/// Lanes that contend can take a while to find their rhythm.
constexpr int first_window_if_contended = 16;

/// The mean of two limits is off by half their gap. An untypical start of the trials can add as much again.
constexpr double widest_gap = 0.004;

/// What a round adds to the lanes' times, in the later of two windows.
struct LanePaces {
  Duration busiest;  ///< The most that any lane is held.
  Duration lasting;  ///< The most that any lane took in both windows: one can fall behind once, as a delay passes it.
  Duration fastest = Duration::infinite();
  Duration slowest;
  Duration mean;
};

/// Of the last three trials.
LanePaces lane_paces(std::span<const Trial> trials) {
  const Trial& first = trials.end()[-3];
  const Trial& second = trials.end()[-2];
  const Trial& third = trials.back();
  const auto lane_pace = [](Duration LaneTimes::*time, std::size_t lane, const Trial& from, const Trial& to) {
    return (to.lanes[lane].*time - from.lanes[lane].*time) / (to.length - from.length);
  };
  LanePaces paces;
  for (std::size_t lane = 0; lane < third.lanes.size(); ++lane) {
    const Duration own = lane_pace(&LaneTimes::end, lane, second, third);
    paces.busiest = std::max(paces.busiest, lane_pace(&LaneTimes::busy, lane, second, third));
    paces.lasting = std::max(paces.lasting, std::min(own, lane_pace(&LaneTimes::end, lane, first, second)));
    paces.fastest = std::min(paces.fastest, own);
    paces.slowest = std::max(paces.slowest, own);
    paces.mean += own / static_cast<double>(third.lanes.size());
  }
  return paces;
}

/// The trials' own pace lasts if two windows agree on it, and it is set by a lane that never waits or shared by all.
/// And no lane may be slower still, or it would come to set the pace later.
std::optional<Duration> settled_pace(std::span<const Trial> trials) {
  const Duration pace = slope_between(trials.end()[-2], trials.back());
  const LanePaces lanes = lane_paces(trials);
  const bool is_shared = agree(lanes.fastest, pace) && agree(lanes.slowest, pace);
  const bool lasts = agree(slope_between(trials.end()[-3], trials.end()[-2]), pace) &&
                     std::max(lanes.busiest, lanes.lasting) <= pace * (1 + pace_tolerance) &&
                     (is_shared || agree(lanes.busiest, pace));
  return lasts ? std::optional{pace} : std::nullopt;
}

/// A sender with a window runs ahead, so a delay takes many rounds to spread, and trials don't settle. But each round
/// needs the `least` that lanes and links allow, and the lanes' mean, as data goes round past them all.
std::optional<Duration> bracketed_pace(std::span<const Trial> trials, Duration least) {
  const LanePaces lanes = lane_paces(trials);
  const Duration lower = std::max(least, lanes.mean);
  const Duration upper = std::max(lanes.lasting, lanes.busiest);
  return agree(lower, upper, widest_gap) ? std::optional{(lower + upper) / 2} : std::nullopt;
}

/// With a window, other lanes may follow the one that repeats, as a library's closing copy does.
bool has_one_lane_that_counts(const Part& part) {
  const Program& program = *part.program;
  if (program.lanes.size() <= 1 || part.window == 0) return program.lanes.size() == 1;
  const IndexRange other_lanes{program.lanes.front().steps.end, program.lanes.back().steps.end};
  return std::ranges::all_of(other_lanes.of(program.steps), [](const Program::Step& step) { return step.rounds == 1; });
}

/// The least that a round adds to a long run, if two schedules differ only in the length of one repeat.
Duration least_pace(const Schedule& shorter, const Schedule& longer, int more_rounds, Pricer& pricer) {
  const auto least_for_a_chunk = [&](const Schedule& schedule) {
    const Pace pace = pace_of(schedule, pricer);
    return pricer.adapts() ? pace.alone : pace.fastest();  // Loads depend on routes that are yet to be chosen.
  };
  return (least_for_a_chunk(longer) - least_for_a_chunk(shorter)) * longer.parts.front().chunks / more_rounds;
}

/// The outcome with one repeat at its full length, at a `settled_pace`.
std::optional<Outcome> once_settled(const Trial& shortest, int rounds, int first_window,
                                    const TrialRunner::Shorten& shorten, TrialRunner& runner) {
  std::vector<Trial> trials{shortest};
  for (int window = first_window; 3 * window <= rounds && runner.add(trials, {2 * window, 3 * window}, shorten);
       window *= 4) {
    if (const std::optional<Duration> pace = settled_pace(trials))
      return carried_on(trials.end()[-2], trials.back(), rounds, *pace);
  }
  return std::nullopt;
}

/// The same, at a `bracketed_pace`.
std::optional<Outcome> once_bracketed(const Trial& shortest, int rounds, Pricer& pricer,
                                      const TrialRunner::Shorten& shorten, TrialRunner& runner) {
  const Duration least = least_pace(shorten(rounds / 2), shorten(rounds), rounds - rounds / 2, pricer);
  std::vector<Trial> trials{shortest};
  if (!runner.add(trials, {first_window_if_contended}, shorten)) return std::nullopt;
  for (int length = 3 * first_window_if_contended; length < rounds && runner.add(trials, {length}, shorten);
       length *= 3) {
    if (const std::optional<Duration> pace = bracketed_pace(trials, least))
      return carried_on(trials.end()[-2], trials.back(), rounds, *pace);
  }
  return std::nullopt;
}

}  // namespace

bool has_one_lane(const Schedule& schedule) {
  return std::ranges::all_of(schedule.parts, [](const Part& part) { return part.program->lanes.size() == 1; });
}

RepeatLengths long_repeats(const Schedule& schedule) {
  std::optional<RepeatLengths> common;
  for (const Part& part : schedule.parts) {
    if (!has_one_lane_that_counts(part)) return {};
    RepeatLengths lengths;
    for (const Program::Step& step : part.program->steps) {
      if (step.rounds >= shortest_worth_cutting) lengths[step.repeat.first] = step.rounds;
    }
    if (common.value_or(lengths) != lengths) return {};
    common = lengths;
  }
  return common.value_or(RepeatLengths{});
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
    const std::optional<Outcome> longer = has_one_lane(schedule)
                                              ? once_settled(first.front(), repeat.second, window, shorten, runner)
                                              : once_bracketed(first.front(), repeat.second, pricer, shorten, runner);
    if (!longer) return std::nullopt;
    total.time += longer->time - shortest.time;
    total.transfers += longer->transfers - shortest.transfers;
  }
  return total;
}

}  // namespace collsim
