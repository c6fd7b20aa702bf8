// When a great many flows end one by one, and each end moves the rates of all the others, solves for them in batches.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/cost/pricer.h"
#include "sim/schedule/schedule.h"

namespace collsim {

/// Flows still start and end at their own times. Only the new rates wait, and are then dated back to the mean time of
/// the batch, so the errors cancel to first order.
class Batching {
 public:
  /// Errors add up along a chain of flows that wait for each other, so batches are shorter the longer that is.
  struct Depth {
    double usual = 1;
    double in_a_crowd = 1;  ///< Where thousands of rates change at once, and some errors even out.
  };

  /// Batches begin once `patience` rates have changed.
  Batching(std::span<const Bandwidth> capacities, Depth depth, std::int64_t patience);

  /// How many steps of a lane can add errors, if the schedule is wide and has only a few.
  static std::optional<double> steps_if_suited(const Schedule& schedule);

  void on_launch(std::span<const Use> uses, Bytes size);
  void on_event(Duration time);
  /// Gives the time from which the new rates count.
  Duration on_solve(Duration now, std::size_t rates_changed);

  /// Rates need not be brought up to date before this.
  Duration next_solve() const { return next_solve_; }
  bool has_begun() const { return has_begun_; }
  /// What the busiest resource needs for all that it has been given. Dating back must not beat that.
  Duration least_time() const { return least_time_; }

 private:
  std::span<const Bandwidth> capacities_;
  std::vector<Duration> loads_;
  Depth depth_;
  std::int64_t patience_;
  Duration least_time_;
  Duration next_solve_;
  Duration sum_of_times_;
  std::int64_t events_ = 0;
  bool has_begun_ = false;
};

}  // namespace collsim
