// Chooses among the shortcuts.
#include "sim/engine/engine.h"

#include <algorithm>
#include <atomic>
#include <limits>
#include <variant>

#include "sim/core/threads.h"
#include "sim/engine/merging.h"
#include "sim/engine/model.h"
#include "sim/engine/shortcuts/interpolation.h"
#include "sim/engine/shortcuts/over_rounds.h"
#include "sim/engine/shortcuts/trials.h"

namespace collsim {
namespace {

/// Folding approximates nothing, so it goes first unless it would take a second or so.
constexpr std::int64_t most_legs_folded_first = 2'000'000;
/// Counting loads for more would take minutes.
constexpr std::int64_t most_transfers_counted = 5'000'000'000;
/// A fold of a long pipeline is checked by two more runs.
constexpr int runs_of_a_checked_fold = 3;

std::optional<Outcome> in_lockstep(const EngineTask& task) {
  const std::int64_t distinct = task.prepared.census().distinct;
  if (task.scale.chunks > 1 || distinct > std::min(most_transfers_counted, task.budget.counted)) return std::nullopt;
  constexpr double share_of_counting = 0.9;
  const Lockstep* lockstep = task.prepared.lockstep(task.meter.reporter(distinct, share_of_counting));
  std::optional<Outcome> outcome = lockstep != nullptr ? lockstep->at(task.scale.factor) : std::nullopt;
  if (outcome) outcome->shortcuts = {"lockstep"};
  return outcome;
}

/// Contention in a long pipeline, in a lone lane's long repeat or among relays can be chaotic.
bool can_be_chaotic(const EngineTask& task, const Model& folded) {
  return task.scale.chunks >= shortest_worth_cutting || task.prepared.has_relays() ||
         (has_one_lane(task.prepared.schedule()) && !long_repeats(task.prepared.schedule()).empty() &&
          folded.limits().has_sharing);
}

/// A fold rounds differently, so in chaos it is just another sample.
std::optional<Outcome> by_folding(const EngineTask& task, const Fold& fold, const Model& whole) {
  const Model folded{task, &fold};
  if (std::optional<Outcome> outcome = folded.by_extrapolation()) return outcome;
  const bool may_be_chaotic = can_be_chaotic(task, folded);
  const bool is_small = whole.transfers() <= task.settings.most_transfers_insisted_on;
  if (may_be_chaotic && is_small && runs_of_a_checked_fold * folded.transfers() > whole.transfers())
    return whole.by_events();

  std::optional<Outcome> outcome = folded.by_events();
  if (outcome && outcome->shortcuts.back() == "fold" && may_be_chaotic &&
      folded.hangs_on_rounding(outcome->time, is_small ? pace_tolerance / 4 : pace_tolerance))
    return whole.by_events();
  return outcome;
}

/// Tries the shortcuts that need no long simulation. If none applies, it gives the fold to simulate, if there is one.
std::variant<Outcome, const Fold*> by_structure(const EngineTask& task, const Model& whole) {
  const Preparations& prepared = task.prepared;
  const Preparations::Scratch scratch;
  const bool folds_first = prepared.in_legs(prepared.census().distinct) <= most_legs_folded_first;
  const Fold* fold = folds_first ? prepared.fold(scratch) : nullptr;
  const Model rest{task, fold};
  if (!rest.is_worth_cutting_short()) return fold;
  if (std::optional<Outcome> outcome = in_lockstep(task)) return *outcome;

  const bool is_checked = fold != nullptr && task.scale.chunks >= shortest_worth_cutting;
  const std::int64_t cost = std::min(rest.transfers() * (is_checked ? runs_of_a_checked_fold : 1), whole.transfers());
  if (std::optional<Outcome> outcome = by_merging(task, cost, scratch)) return *outcome;
  return prepared.fold(scratch);
}

std::optional<Outcome> by_shortcuts(const EngineTask& task, const Model& whole) {
  const std::variant<Outcome, const Fold*> found = by_structure(task, whole);
  if (const Outcome* outcome = std::get_if<Outcome>(&found)) return *outcome;
  if (const Fold* fold = std::get<const Fold*>(found)) return by_folding(task, *fold, whole);
  const std::optional<Outcome> outcome = whole.by_extrapolation();
  return outcome ? outcome : whole.by_events();
}

std::optional<Outcome> undisturbed(const EngineTask& task, const Model& whole) {
  return task.settings.allows_shortcuts() && whole.is_worth_cutting_short() ? by_shortcuts(task, whole)
                                                                            : whole.by_events();
}

std::optional<Outcome> outcome_of(const EngineTask& task) {
  const Model whole{task, nullptr};
  const std::vector<TimedFault>& faults = task.prepared.network().topology().timed_faults;
  if (faults.empty() && task.settings.surroundings.are_quiet()) return undisturbed(task, whole);
  if (task.settings.allows_shortcuts() && whole.transfers() > task.settings.most_transfers_insisted_on) {
    // A run that is over before the first fault needs none of its events.
    std::optional<Outcome> outcome = undisturbed(task, whole);
    if (!outcome || outcome->time <= faults.front().time) return outcome;
  }
  return whole.amid_disturbances();
}

}  // namespace

std::optional<Outcome> Engine::run(Scale scale, Budget budget) const {
  return settings_.surroundings.trials > 1 ? run_trials(scale, budget) : run_once(scale, budget);
}

bool Engine::gains_by_sweep(int chunks) const {
  const bool is_undisturbed = settings_.surroundings.trials == 1 && prepared_.network().topology().timed_faults.empty();
  return settings_.allows_shortcuts() && is_undisturbed && chunks == 1 &&
         work({}) >= settings_.least_transfers_cut_short && can_be_interpolated(schedule());
}

std::vector<std::optional<Outcome>> Engine::run_sweep(std::span<const double> factors, int chunks,
                                                      Budget budget) const {
  const std::int64_t least_simulated =
      gains_by_sweep(chunks) ? settings_.least_transfers_cut_short : std::numeric_limits<std::int64_t>::max();
  std::atomic<std::int64_t> spared = std::ssize(factors);
  auto outcomes = interpolate(factors, least_simulated, [&](double factor) {
    --spared;
    return run({factor, chunks}, budget);
  });
  Meter{settings_.progress, spared * work({})}.finish();
  return outcomes;
}

std::optional<Outcome> Engine::run_trials(Scale scale, Budget budget) const {
  std::vector<std::optional<Outcome>> outcomes(settings_.surroundings.trials);
  in_parallel(outcomes.size(), [&](std::size_t trial) {
    EngineSettings settings = settings_;
    settings.seed += trial;
    settings.surroundings.trials = 1;
    outcomes[trial] = Engine{prepared_.network(), schedule(), settings}.run_once(scale, budget);
  });
  std::vector<Duration> times;
  for (const std::optional<Outcome>& outcome : outcomes) {
    if (!outcome) return std::nullopt;
    times.push_back(outcome->time);
  }
  std::ranges::sort(times);
  Outcome all = *outcomes.front();
  all.time = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
  all.trials = std::move(times);
  return all;
}

std::optional<Outcome> Engine::run_once(Scale scale, Budget budget) const {
  const CallCost& call = schedule().call;
  Meter meter{settings_.progress, work(scale)};
  const EngineTask task{
      prepared_, settings_, {scale.factor * call.overlapping, scale.chunks * call.overlapping}, budget, meter};
  std::optional<Outcome> outcome = outcome_of(task);
  meter.finish();
  if (outcome) {
    outcome->time = call.time_of_one(outcome->time);
    outcome->transfers /= call.overlapping;
    outcome->simulated = meter.simulated();
  }
  return outcome;
}

}  // namespace collsim
