// A quick guess at how long a timetable takes as a pipeline. It only picks what is worth simulating.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/synthesis/timetable.h"

namespace collsim::synthesis {

/// Of a timetable cut into chunks, each of which starts a step after the one before.
class Forecast {
 public:
  Forecast(const Hops& hops, const Timetable& timetable);

  int steps(int chunks) const { return steps_ + chunks - 1; }
  /// With no data.
  Duration latency(int chunks) const { return latency_ + longest_hop_ * (chunks - 1); }
  /// For one byte, if each step lasts as long as its busiest resource needs.
  Duration draining(int chunks) const;
  /// What the busiest resource needs for one byte, which no pipeline can beat.
  Duration busiest() const { return busiest_during(0, steps_); }
  std::int64_t transfers(int chunks) const { return transfers_ + streams_ * (chunks - 1); }
  /// How many times a slot crosses a hop.
  std::int64_t crossings(int chunks) const { return crossings_ * chunks; }
  /// How many hops use the most shared link of a hop, on average. It is 1 where there are no switches.
  double crowding() const { return crowding_; }

 private:
  Duration busiest_during(int first_step, int end_step) const;
  void follow_latency(const Hops& hops, const std::vector<std::vector<HopId>>& used_by_step);

  int steps_;
  std::vector<std::vector<Duration>> busy_before_;  // By step, then by resource.
  Duration latency_;
  Duration longest_hop_;
  std::int64_t transfers_ = 0;
  std::int64_t streams_ = 0;
  std::int64_t crossings_ = 0;
  double crowding_ = 1;
};

}  // namespace collsim::synthesis
