#include "sim/engine/model.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "sim/core/error.h"
#include "sim/core/quantity_text.h"
#include "sim/core/threads.h"
#include "sim/cost/network_pricer.h"
#include "sim/engine/memory.h"
#include "sim/engine/shortcuts/over_chunks.h"
#include "sim/engine/shortcuts/over_rounds.h"
#include "sim/topology/faults.h"

namespace collsim {
namespace {

/// So many take about as long as simulating one transfer.
constexpr std::int64_t rate_changes_a_transfer = 4;
/// A library's transfer has several legs, which would be routed again for every chunk and round.
constexpr int fewest_turns_priced_once = 8;
constexpr std::int64_t most_transfers_priced_once = 1'000'000;
/// Some minutes of simulation, with no progress to show for them.
constexpr double most_background_transfers = 1e9;
/// Timing a larger job by itself, just to count its repeats, would slow every run.
constexpr std::int64_t most_transfers_of_a_brief_job = 20'000;

/// Refuses background traffic that is so brief, beside the run, that its repeats would never be got through.
void require_few_repeats(const EngineTask& task, const Schedule& job) {
  const std::int64_t transfers = census_of(job).transfers;
  if (transfers > most_transfers_of_a_brief_job) return;
  const Network& network = task.prepared.network();
  NetworkPricer pricer{network, job, task.settings.seed};
  const Duration once = simulate_every_event(job, pricer).time;
  if (once == Duration{}) return;
  const Duration least = task.prepared.demand().busiest * task.scale.factor;
  const double in_all = least / once * static_cast<double>(transfers);
  if (in_all <= most_background_transfers) return;
  throw InputError{
      fmt::format("the other traffic repeats every {} in a run of at least {}, which makes {:.0f} transfers; the limit "
                  "is {:.0f}; give it larger sizes",
                  readable(once), readable(least), in_all, most_background_transfers)};
}

/// Of the work that is left. If trials fail, every event is simulated, and the progress must have room for that. But
/// where that would take many minutes, the trials are likely to be all there is.
double share_of_trial(std::int64_t trial, std::int64_t whole) {
  constexpr std::int64_t many_minutes = 250'000'000;
  constexpr double one_of_a_few = 0.25;
  return whole > many_minutes ? one_of_a_few : static_cast<double>(trial) / static_cast<double>(whole);
}

/// Nothing if rates must be solved for at every instant.
std::optional<Batching> batching_for(const EngineTask& task, const Schedule& schedule, const Pricer& pricer) {
  const std::optional<double> steps =
      task.settings.allows_shortcuts() ? Batching::steps_if_suited(schedule) : std::nullopt;
  if (!steps) return std::nullopt;
  const double depth = *steps * task.prepared.typical().legs;
  const bool has_relays = task.prepared.has_relays();
  // The least shift in time can send a later flow another way, or reorder the queues at relays for the next step.
  if ((pricer.adapts() && depth > 1) || (*steps > 1 && has_relays)) return std::nullopt;

  // It can reorder them within one step too, and only in a large run do those chances even out.
  const std::int64_t transfers =
      has_relays ? task.settings.most_transfers_insisted_on : task.settings.least_transfers_cut_short;
  // In a crowd, a library's stages add no error that shows.
  const double depth_in_a_crowd = schedule.parts.front().carrier ? *steps : depth;
  return Batching{pricer.capacities(), {depth, depth_in_a_crowd}, rate_changes_a_transfer * transfers};
}

}  // namespace

Reporter Meter::reporter(std::int64_t transfers, double share) {
  if (progress_ == nullptr) return {};
  const double weight = share * static_cast<double>(left_) / static_cast<double>(std::max<std::int64_t>(transfers, 1));
  return [this, weight](std::int64_t done) { report(static_cast<std::int64_t>(static_cast<double>(done) * weight)); };
}

void Meter::finish() {
  if (progress_ != nullptr) report(left_);
}

void Meter::report(std::int64_t work) {
  left_ -= work;
  progress_->advance(work);
}

Model::Model(const EngineTask& task, const Fold* fold)
    : task_{task},
      fold_{fold},
      schedule_{
          (fold != nullptr ? fold->schedule() : task.prepared.schedule()).scaled(task.scale.factor, task.scale.chunks)},
      census_{census_of(schedule_)} {}

bool Model::is_within_budget() const {
  const std::int64_t legs = task_.settings.exact ? transfers() : task_.prepared.in_legs(transfers());
  return census_.most_in_flight <= task_.budget.in_flight && legs <= task_.budget.legs;
}

void Model::require_room(const Census& census, int runs_at_once) const {
  if (census.most_in_flight < least_transfers_sampled) return;
  require_memory(runs_at_once * memory_to_simulate(census.most_in_flight, task_.prepared.typical()),
                 census.most_in_flight);
}

std::optional<Outcome> Model::amid_disturbances() const {
  if (!is_within_budget()) return std::nullopt;
  const EngineSettings& settings = task_.settings;
  Schedule all = schedule_;
  std::vector<IndexRange> background;
  for (const auto& job : settings.surroundings.background) {
    require_few_repeats(task_, *job);
    const auto first = static_cast<std::int32_t>(all.parts.size());
    all.parts.insert(all.parts.end(), job->parts.begin(), job->parts.end());
    background.push_back({first, static_cast<std::int32_t>(all.parts.size())});
  }
  require_room(census_of(all), 1);
  ChangingPricer changing{task_.prepared.network(), task_.prepared.epochs(), all, settings.seed};
  JitteryPricer jittery{changing, settings.surroundings.jitter, settings.seed};
  return simulate_every_event(all, jittery, {task_.meter.reporter(transfers(), 1), settings.observer}, nullptr,
                              background);
}

const Fold* Model::priced_once() const {
  const std::int64_t distinct = task_.prepared.census().distinct;
  const bool repays = schedule_.parts.front().carrier && distinct <= most_transfers_priced_once &&
                      transfers() >= fewest_turns_priced_once * distinct;
  return fold_ == nullptr && task_.settings.observer == nullptr && repays ? task_.prepared.priced_once() : nullptr;
}

std::optional<Outcome> Model::by_events(double share_of_work) const {
  if (!is_within_budget()) return std::nullopt;
  if (const Fold* priced = priced_once()) {
    const Model model{task_, priced};
    return model.simulate(model.schedule_, share_of_work);
  }
  return as_unfolded(simulate(schedule_, share_of_work));
}

std::optional<Outcome> Model::by_extrapolation() const {
  if (!is_worth_cutting_short() || census_.most_in_flight > task_.budget.in_flight || !schedule_.is_steady())
    return std::nullopt;
  const Fold* priced = priced_once();
  std::optional<Outcome> outcome = priced != nullptr ? Model{task_, priced}.from_trials() : from_trials();
  if (!outcome) return std::nullopt;
  outcome->shortcuts = {"extrapolation"};
  return as_unfolded(*outcome);
}

std::optional<Outcome> Model::from_trials() const {
  const auto run_trial = [&](const Schedule& trial, std::vector<LaneTimes>& times) {
    return simulate(trial, share_of_trial(census_of(trial).transfers, transfers()), &times);
  };
  TrialRunner runner{run_trial, std::min(transfers() / 2, task_.budget.legs)};
  const bool trusts_trials = transfers() > task_.settings.most_transfers_insisted_on;
  const int chunks = task_.scale.chunks;
  const RepeatLengths repeats = long_repeats(schedule_);
  const bool has_many_rounds = std::ranges::any_of(repeats, [&](const auto& repeat) { return repeat.second > chunks; });
  // A late rank's delay can be misplaced by a few rounds, and a second lane's pace is only bracketed. A very long
  // repeat can afford either, but not both.
  const int doubts = (has_late_ranks(task_.prepared.network().topology()) ? 1 : 0) + (has_one_lane(schedule_) ? 0 : 1);
  if (has_many_rounds && doubts <= (trusts_trials ? 1 : 0))
    return extrapolate_rounds(schedule_, repeats, *pricer(), trusts_trials, runner);
  return chunks >= shortest_worth_cutting ? extrapolate_chunks(schedule_, *pricer(), runner) : std::nullopt;
}

Duration Model::late_pace(Duration time) const {
  const int chunks = task_.scale.chunks;
  const int fewer = chunks / 2;
  return (time - simulate(schedule_.scaled(static_cast<double>(fewer) / chunks, fewer), 0).time) / (chunks - fewer);
}

bool Model::hangs_on_rounding(Duration time, double share) const {
  std::array<bool, 2> moves{};
  const auto try_nudge = [&](bool& does_move, double factor) {
    does_move = !agree(simulate(schedule_.scaled(factor, task_.scale.chunks), 0).time, time, share);
  };
  in_parallel([&] { try_nudge(moves[0], 1 + nudge); }, [&] { try_nudge(moves[1], 1 - nudge); });
  return moves[0] || moves[1];
}

Outcome Model::as_unfolded(Outcome outcome) const {
  if (fold_ == nullptr) return outcome;
  outcome.transfers = fold_->transfers_per_chunk() * task_.scale.chunks;
  outcome.shortcuts.insert(outcome.shortcuts.begin(), "fold");
  return outcome;
}

std::unique_ptr<Pricer> Model::pricer() const {
  return fold_ != nullptr ? std::make_unique<FoldPricer>(*fold_) : task_.prepared.pricer();
}

Outcome Model::simulate(const Schedule& schedule, double share_of_work, std::vector<LaneTimes>* lane_times) const {
  const Census census = census_of(schedule);
  require_room(census, lane_times != nullptr ? 2 : 1);
  const Audience audience{task_.meter.reporter(census.transfers, share_of_work), task_.settings.observer, lane_times};
  task_.meter.count_simulated(census.transfers);
  const std::unique_ptr<Pricer> prices = pricer();
  std::optional<Batching> batching = lane_times == nullptr ? batching_for(task_, schedule, *prices) : std::nullopt;
  Outcome outcome = simulate_every_event(schedule, *prices, audience, batching ? &*batching : nullptr);
  if (batching && batching->has_begun())
    outcome = {std::max(outcome.time, batching->least_time()), outcome.transfers, {"batching"}};
  return outcome;
}

}  // namespace collsim
