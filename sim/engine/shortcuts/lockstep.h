// Times steps of equal transfers from the loads on the links, with no events.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/core/random.h"
#include "sim/cost/demand.h"
#include "sim/engine/simulation.h"
#include "sim/routing/network.h"

namespace collsim {

/// Equal flows that start together all drain at least as fast as those on the busiest link, and those take just that
/// link's load over its capacity. Where latencies differ, the time lies between two close limits. And if each step ends
/// at the same time for all ranks, the steps add up.
class Lockstep {
 public:
  /// Gives nothing unless each part is one lane of single steps, with equal transfers and no relays.
  static std::optional<Lockstep> of(const Network& network, const Schedule& schedule, Seed seed,
                                    const Reporter& report);

  /// The upper limit for `factor` times the data, if the lower one is close to it.
  std::optional<Outcome> at(double factor) const;

  /// When one step's transfers have drained. A class is those of one latency. Of a list of lines, the highest counts.
  struct StepLimits {
    std::vector<Delay> latest_by_link;                 ///< Every flow has at least an even share of each of its links.
    std::vector<Delay> latest_by_class;                ///< As if the busiest link of each class were one and the same.
    std::vector<Delay> earliest_by_link;               ///< A link must carry its load.
    std::vector<Delay> earliest_of_last_class;         ///< None of the transfers with most latency is done before this.
    std::vector<std::vector<Delay>> earliest_by_lane;  ///< No lane is done before all of these. None if one is idle.
    Duration most_reducing;
    Duration least_reducing;  ///< Of the transfers with most latency, which arrive last.
  };

 private:
  std::vector<StepLimits> steps_;
  std::int64_t transfers_ = 0;
};

}  // namespace collsim
