// Short runs of a long schedule, from which its whole time is extrapolated.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "sim/engine/simulation.h"

namespace collsim {

/// How closely two measures of a pace must agree.
inline constexpr double pace_tolerance = 0.002;
/// Fewer rounds or chunks than this are simulated in full.
inline constexpr int shortest_worth_cutting = 48;

bool agree(Duration a, Duration b, double tolerance = pace_tolerance);

struct Trial {
  int length = 0;  ///< In rounds or chunks.
  Outcome outcome;
  std::vector<LaneTimes> lanes;
};

/// The time that each round or chunk adds.
Duration slope_between(const Trial& shorter, const Trial& longer);

/// Goes on from the longer trial to `length`, at this slope.
Outcome carried_on(const Trial& shorter, const Trial& longer, int length, Duration slope);

class TrialRunner {
 public:
  /// It may be called from several threads at once.
  using Simulate = std::function<Outcome(const Schedule& schedule, std::vector<LaneTimes>& lane_times)>;
  using Shorten = std::function<Schedule(int length)>;

  TrialRunner(Simulate simulate, std::int64_t most_transfers)
      : simulate_{std::move(simulate)}, transfers_left_{most_transfers} {}

  /// Runs a trial of each length, side by side, and adds them to `trials`. Says whether the transfers lasted for that.
  bool add(std::vector<Trial>& trials, const std::vector<int>& lengths, const Shorten& shorten);

 private:
  Simulate simulate_;
  std::int64_t transfers_left_;
};

}  // namespace collsim
