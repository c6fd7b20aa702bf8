#include "sim/engine/engine.h"

#include <algorithm>
#include <array>
#include <atomic>

#include "sim/cost/network_pricer.h"
#include "sim/engine/memory.h"
#include "sim/engine/shortcuts/over_chunks.h"
#include "sim/engine/shortcuts/over_rounds.h"

namespace collsim {
namespace {

/// Folding lists one round of every step, which for more legs than this would take over a gigabyte.
constexpr std::int64_t most_legs_folded = 12'000'000;
/// Folding approximates nothing, so it goes first unless it would take a second or so.
constexpr std::int64_t most_legs_folded_first = 2'000'000;
/// Up to this many take a few seconds, and are simulated one by one wherever a shortcut is in any doubt.
constexpr std::int64_t most_transfers_insisted_on = 5'000'000;
constexpr std::int64_t least_transfers_sampled = 200'000;
/// So many take about as long as simulating one transfer.
constexpr std::int64_t rate_changes_a_transfer = 4;
/// Counting loads for more would take minutes.
constexpr std::int64_t most_transfers_counted = 5'000'000'000;

/// Reports a run's work, whichever way it gets done, so that by the end it has reported all of it.
class Meter {
 public:
  Meter(Progress* progress, std::int64_t work) : progress_{progress}, left_{work} {}

  /// For a simulation of `transfers` that stands for a `share` of the work that is left.
  Reporter reporter(std::int64_t transfers, double share) {
    if (progress_ == nullptr) return {};
    const double weight =
        share * static_cast<double>(left_) / static_cast<double>(std::max<std::int64_t>(transfers, 1));
    return [this, weight](std::int64_t done) { report(static_cast<std::int64_t>(static_cast<double>(done) * weight)); };
  }

  void finish() {
    if (progress_ != nullptr) report(left_);
  }

 private:
  void report(std::int64_t work) {
    left_ -= work;
    progress_->advance(work);
  }

  Progress* progress_;
  std::atomic<std::int64_t> left_;
};

}  // namespace

/// One run of an engine: the schedule at one scale, folded if it can be.
class Engine::Run {
 public:
  Run(const Engine& engine, Scale scale, Budget budget)
      : engine_{engine},
        scale_{scale.factor * engine.schedule_.call.overlapping, scale.chunks * engine.schedule_.call.overlapping},
        work_{engine.work(scale)},
        budget_{budget},
        meter_{engine.settings_.progress, work_} {}

  std::optional<Outcome> outcome() {
    std::optional<Outcome> outcome = may_cut_short(work_) ? by_shortcuts() : by_events();
    meter_.finish();
    if (outcome) {
      outcome->time = engine_.schedule_.call.time_of_one(outcome->time);
      outcome->transfers /= engine_.schedule_.call.overlapping;
    }
    return outcome;
  }

 private:
  bool may_cut_short(std::int64_t transfers) const {
    const EngineSettings& settings = engine_.settings_;
    return !settings.exact && settings.observer == nullptr && transfers >= settings.least_transfers_cut_short;
  }

  /// Relays can make one transfer the work of dozens. That is worth finding out only for a large run.
  std::int64_t in_legs(std::int64_t transfers) const {
    if (transfers < least_transfers_sampled || engine_.settings_.exact) return transfers;
    return static_cast<std::int64_t>(static_cast<double>(transfers) * engine_.typical().legs);
  }

  std::optional<Outcome> by_shortcuts() {
    const std::int64_t legs_listed = in_legs(engine_.census_.distinct);
    if (legs_listed <= most_legs_folded_first) try_fold();
    if (fold_ == nullptr || may_cut_short(census_of(schedule()).transfers)) {
      if (std::optional<Outcome> outcome = in_lockstep()) return outcome;
    }
    if (legs_listed <= most_legs_folded) try_fold();

    std::optional<Outcome> outcome = by_extrapolation();
    // Checking a fold takes three runs of it.
    if (!outcome && may_be_chaotic() && 3 * census_of(schedule()).transfers > work_) fold_ = nullptr;
    if (!outcome) outcome = by_events();
    if (!outcome || fold_ == nullptr) return outcome;
    if (outcome->shortcuts.empty() && may_be_chaotic() && hangs_on_rounding(outcome->time)) {
      fold_ = nullptr;
      return by_events();
    }
    outcome->transfers = fold_->transfers_per_chunk() * scale_.chunks;
    outcome->shortcuts.insert(outcome->shortcuts.begin(), "fold");
    return outcome;
  }

  void try_fold() {
    const std::int64_t listed = engine_.census_.distinct;
    if (listed < least_transfers_sampled || fits_in_memory(memory_to_fold(listed, engine_.typical())))
      fold_ = engine_.fold();
  }

  /// Contention in a long pipeline can be chaotic. A fold rounds differently, and is then just another sample, so if
  /// every event can be afforded we give the same sample as `exact` does.
  bool may_be_chaotic() const {
    return !engine_.settings_.takes_any_sample && scale_.chunks >= shortest_worth_cutting &&
           work_ <= std::min(most_transfers_insisted_on, budget_.legs);
  }

  bool hangs_on_rounding(Duration time) {
    return std::ranges::any_of(std::array{1 + 1e-10, 1 - 1e-10}, [&](double nudge) {
      return !agree(simulate(schedule().scaled(nudge, scale_.chunks), 0, nullptr).time, time, pace_tolerance / 4);
    });
  }

  std::optional<Outcome> in_lockstep() {
    if (scale_.chunks > 1 || engine_.census_.distinct > std::min(most_transfers_counted, budget_.counted))
      return std::nullopt;
    constexpr double share_of_counting = 0.9;
    const Lockstep* lockstep = engine_.lockstep(meter_.reporter(engine_.census_.distinct, share_of_counting));
    std::optional<Outcome> outcome = lockstep != nullptr ? lockstep->at(scale_.factor) : std::nullopt;
    if (outcome) outcome->shortcuts = {"lockstep"};
    return outcome;
  }

  std::optional<Outcome> by_extrapolation() {
    const Schedule whole = schedule();
    const Census census = census_of(whole);
    if (!may_cut_short(census.transfers) || census.most_in_flight > budget_.in_flight) return std::nullopt;
    if (!whole.is_steady()) return std::nullopt;

    constexpr double share_of_a_trial = 0.25;
    TrialRunner runner{
        [&](const Schedule& trial, std::vector<LaneTimes>& times) { return simulate(trial, share_of_a_trial, &times); },
        std::min(census.transfers / 2, budget_.legs)};
    const bool trusts_trials = census.transfers > most_transfers_insisted_on;
    std::optional<Outcome> outcome;
    const RepeatLengths repeats = long_repeats(whole);
    if (std::ranges::any_of(repeats, [&](const auto& repeat) { return repeat.second > scale_.chunks; })) {
      outcome = extrapolate_rounds(whole, repeats, *pricer(), trusts_trials, runner);
    } else if (scale_.chunks >= shortest_worth_cutting) {
      outcome = extrapolate_chunks(whole, *pricer(), trusts_trials, runner);
    }
    if (outcome) outcome->shortcuts = {"extrapolation"};
    return outcome;
  }

  std::optional<Outcome> by_events() {
    const Schedule whole = schedule();
    const Census census = census_of(whole);
    if (census.most_in_flight > budget_.in_flight || in_legs(census.transfers) > budget_.legs) return std::nullopt;
    return simulate(whole, 1, nullptr);
  }

  Outcome simulate(const Schedule& schedule, double share_of_work, std::vector<LaneTimes>* lane_times) {
    const Census census = census_of(schedule);
    if (census.most_in_flight >= least_transfers_sampled) {
      const int runs_at_once = lane_times != nullptr ? 2 : 1;
      require_memory(runs_at_once * memory_to_simulate(census.most_in_flight, engine_.typical()),
                     census.most_in_flight);
    }
    const EngineSettings& settings = engine_.settings_;
    const Audience audience{meter_.reporter(census.transfers, share_of_work), settings.observer, lane_times};
    const std::unique_ptr<Pricer> prices = pricer();
    const bool may_batch = !settings.exact && settings.observer == nullptr && lane_times == nullptr;
    const std::optional<double> steps = may_batch ? Batching::steps_if_suited(schedule) : std::nullopt;
    const double depth = steps ? *steps * engine_.typical().legs : 0;
    // The least shift in time can send a later flow another way, or reorder the queues at relays for the next step.
    const bool is_touchy = steps && ((prices->adapts() && depth > 1) || (*steps > 1 && engine_.typical().legs > 2));
    if (!steps || is_touchy) return simulate_every_event(schedule, *prices, audience);

    Batching batching{prices->capacities(), depth, rate_changes_a_transfer * settings.least_transfers_cut_short};
    Outcome outcome = simulate_every_event(schedule, *prices, audience, &batching);
    if (batching.has_begun())
      outcome = {std::max(outcome.time, batching.least_time()), outcome.transfers, {"batching"}};
    return outcome;
  }

  Schedule schedule() const {
    return (fold_ != nullptr ? fold_->schedule() : engine_.schedule_).scaled(scale_.factor, scale_.chunks);
  }

  std::unique_ptr<Pricer> pricer() const {
    if (fold_ != nullptr) return std::make_unique<FoldPricer>(*fold_);
    return std::make_unique<NetworkPricer>(engine_.network_, engine_.schedule_, engine_.settings_.seed);
  }

  const Engine& engine_;
  Scale scale_;  // Of all the calls that overlap.
  std::int64_t work_;
  Budget budget_;
  Meter meter_;
  const Fold* fold_ = nullptr;
};

Engine::Engine(const Network& network, Schedule schedule, EngineSettings settings)
    : network_{network}, schedule_{std::move(schedule)}, settings_{settings}, census_{census_of(schedule_)} {}

std::optional<Outcome> Engine::run(Scale scale, Budget budget) const { return Run{*this, scale, budget}.outcome(); }

const TypicalTransfer& Engine::typical() const {
  return typical_.get([&] {
    NetworkPricer pricer{network_, schedule_, settings_.seed};
    return typical_transfer(schedule_, pricer);
  });
}

const Fold* Engine::fold() const {
  const std::optional<Fold>& fold = fold_.get([&] {
    NetworkPricer pricer{network_, schedule_, settings_.seed};
    return Fold::of(schedule_, pricer);
  });
  return fold ? &*fold : nullptr;
}

const Lockstep* Engine::lockstep(const Reporter& report) const {
  const std::optional<Lockstep>& lockstep =
      lockstep_.get([&] { return Lockstep::of(network_, schedule_, settings_.seed, report); });
  return lockstep ? &*lockstep : nullptr;
}

}  // namespace collsim
