// Chooses among the shortcuts.
#include "sim/engine/engine.h"

#include <algorithm>

#include "sim/engine/model.h"
#include "sim/engine/shortcuts/trials.h"

namespace collsim {
namespace {

/// Folding approximates nothing, so it goes first unless it would take a second or so.
constexpr std::int64_t most_legs_folded_first = 2'000'000;
/// Counting loads for more would take minutes.
constexpr std::int64_t most_transfers_counted = 5'000'000'000;
/// A fold of a long pipeline is checked by two more runs.
constexpr int runs_of_a_checked_fold = 3;

std::optional<Outcome> unfolded(std::optional<Outcome> outcome, const Task& task, const Fold& fold, const char* name) {
  if (!outcome) return outcome;
  outcome->transfers = fold.transfers_per_chunk() * task.scale.chunks;
  outcome->shortcuts.insert(outcome->shortcuts.begin(), name);
  return outcome;
}

std::optional<Outcome> in_lockstep(const Task& task) {
  const std::int64_t distinct = task.prepared.census().distinct;
  if (task.scale.chunks > 1 || distinct > std::min(most_transfers_counted, task.budget.counted)) return std::nullopt;
  constexpr double share_of_counting = 0.9;
  const Lockstep* lockstep = task.prepared.lockstep(task.meter.reporter(distinct, share_of_counting));
  std::optional<Outcome> outcome = lockstep != nullptr ? lockstep->at(task.scale.factor) : std::nullopt;
  if (outcome) outcome->shortcuts = {"lockstep"};
  return outcome;
}

/// `rival` is what would have to be simulated otherwise.
std::optional<Outcome> by_merging(const Task& task, const Model& rival) {
  const Census& census = task.prepared.census();
  const bool has_repeats = census.transfers > census.distinct;
  if (has_repeats || task.scale.chunks < shortest_worth_cutting) return std::nullopt;
  const Fold* fold = task.prepared.merged();
  if (fold == nullptr) return std::nullopt;
  const Model merged{task, fold};
  if (2 * merged.transfers() > rival.transfers()) return std::nullopt;
  return unfolded(merged.if_near_its_limit(), task, *fold, "merge");
}

/// Contention in a long pipeline can be chaotic. A fold rounds differently, and is then just another sample.
std::optional<Outcome> by_folding(const Task& task, const Fold& fold, const Model& whole) {
  const Model folded{task, &fold};
  if (std::optional<Outcome> outcome = folded.by_extrapolation()) return unfolded(outcome, task, fold, "fold");
  const bool may_be_chaotic = task.scale.chunks >= shortest_worth_cutting;
  const bool is_small = whole.transfers() <= task.settings.most_transfers_insisted_on;
  if (may_be_chaotic && is_small && runs_of_a_checked_fold * folded.transfers() > whole.transfers())
    return whole.by_events();

  const std::optional<Outcome> outcome = folded.by_events();
  if (outcome && outcome->shortcuts.empty() && may_be_chaotic &&
      folded.hangs_on_rounding(outcome->time, is_small ? pace_tolerance / 4 : pace_tolerance))
    return whole.by_events();
  return unfolded(outcome, task, fold, "fold");
}

std::optional<Outcome> by_shortcuts(const Task& task, const Model& whole) {
  const Preparations& prepared = task.prepared;
  const Fold* fold = prepared.in_legs(prepared.census().distinct) <= most_legs_folded_first ? prepared.fold() : nullptr;
  const Model rest{task, fold};
  std::optional<Outcome> outcome;
  if (fold == nullptr || rest.is_worth_cutting_short()) outcome = in_lockstep(task);
  const std::int64_t cost = rest.transfers() * (fold != nullptr ? runs_of_a_checked_fold : 1);
  if (!outcome && std::min(cost, whole.transfers()) > task.settings.most_transfers_insisted_on)
    outcome = by_merging(task, rest);
  if (outcome) return outcome;

  if (fold = prepared.fold(); fold != nullptr) return by_folding(task, *fold, whole);
  outcome = whole.by_extrapolation();
  return outcome ? outcome : whole.by_events();
}

}  // namespace

std::optional<Outcome> Engine::run(Scale scale, Budget budget) const {
  const CallCost& call = schedule().call;
  Meter meter{settings_.progress, work(scale)};
  const Task task{
      prepared_, settings_, {scale.factor * call.overlapping, scale.chunks * call.overlapping}, budget, meter};
  const Model whole{task, nullptr};
  const bool cuts_short = settings_.allows_shortcuts() && whole.is_worth_cutting_short();
  std::optional<Outcome> outcome = cuts_short ? by_shortcuts(task, whole) : whole.by_events();
  meter.finish();
  if (outcome) {
    outcome->time = call.time_of_one(outcome->time);
    outcome->transfers /= call.overlapping;
  }
  return outcome;
}

}  // namespace collsim
