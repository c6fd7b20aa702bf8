// The schedule that is simulated, whole or folded, and the ways to time it that need events.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "sim/engine/preparations.h"
#include "sim/engine/settings.h"
#include "sim/engine/shortcuts/pace.h"

namespace collsim {

/// A change in the size that matters only where rounding does.
inline constexpr double nudge = 1e-10;

/// Reports a run's work, whichever way it gets done, so that by the end it has reported all of it.
class Meter {
 public:
  Meter(Progress* progress, std::int64_t work) : progress_{progress}, left_{work} {}

  /// For a simulation of `transfers` that stands for a `share` of the work that is left.
  Reporter reporter(std::int64_t transfers, double share);
  void finish();

  void count_simulated(std::int64_t transfers) { simulated_ += transfers; }
  std::int64_t simulated() const { return simulated_; }

 private:
  void report(std::int64_t work);

  Progress* progress_;
  std::atomic<std::int64_t> left_;
  std::atomic<std::int64_t> simulated_ = 0;
};

/// What all the attempts at one run have in common.
struct EngineTask {
  const Preparations& prepared;
  const EngineSettings& settings;
  Scale scale;  ///< Of all the calls that overlap.
  Budget budget;
  Meter& meter;
};

class Model {
 public:
  /// With no fold, it is the whole schedule.
  Model(const EngineTask& task, const Fold* fold);

  std::int64_t transfers() const { return census_.transfers; }
  bool is_worth_cutting_short() const { return transfers() >= task_.settings.least_transfers_cut_short; }

  Pace limits() const { return pace_of(schedule_, *pricer()); }

  /// Each gives nothing if it would go over the budget, or does not apply.
  std::optional<Outcome> by_events(double share_of_work = 1) const;
  std::optional<Outcome> by_extrapolation() const;
  /// Of the whole schedule, with timed faults, jitter and background traffic.
  std::optional<Outcome> amid_disturbances() const;
  /// The time that each chunk adds in the second half of a run that takes `time`.
  Duration late_pace(Duration time) const;

  /// Whether a change in the tenth digit of the size moves this time by more than a share of it.
  bool hangs_on_rounding(Duration time, double share) const;

 private:
  bool is_within_budget() const;
  void require_room(const Census& census, int runs_at_once) const;
  /// Null unless that would save time.
  const Fold* priced_once() const;
  std::optional<Outcome> from_trials() const;
  Outcome as_unfolded(Outcome outcome) const;
  std::unique_ptr<Pricer> pricer() const;
  Outcome simulate(const Schedule& schedule, double share_of_work, std::vector<LaneTimes>* lane_times = nullptr) const;

  const EngineTask& task_;
  const Fold* fold_;
  Schedule schedule_;
  Census census_;
};

}  // namespace collsim
