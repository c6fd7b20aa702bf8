// What a run of the engine is asked for.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "sim/core/progress.h"
#include "sim/core/random.h"
#include "sim/cost/jitter.h"
#include "sim/engine/observer.h"
#include "sim/schedule/schedule.h"

namespace collsim {

/// A schedule's data, times `factor`, in `chunks`.
struct Scale {
  double factor = 1;
  int chunks = 1;
};

/// The most transfers that a run may take on.
struct Budget {
  std::int64_t legs = std::numeric_limits<std::int64_t>::max();  ///< Of those simulated event by event.
  std::int64_t in_flight = std::numeric_limits<std::int64_t>::max();
  std::int64_t counted = std::numeric_limits<std::int64_t>::max();  ///< Just routed, for their loads.
};

/// What else goes on while a schedule runs.
struct Surroundings {
  Jitter jitter;
  /// Each starts at time 0, and again whenever it ends. They have their sizes and chunks.
  std::vector<std::shared_ptr<const Schedule>> background;
  int trials = 1;  ///< Each has a seed of its own, for jitter and for `ecmp` routing.

  bool are_quiet() const { return jitter.is_none() && background.empty(); }
};

struct EngineSettings {
  Seed seed = 0;       ///< For `ecmp` routing and jitter.
  bool exact = false;  ///< Take no shortcut. Nor is any taken if there is an observer.
  /// A run of fewer transfers is quick as it is, and takes no shortcut.
  std::int64_t least_transfers_cut_short = 50'000;
  /// Up to this many take a few seconds, and are simulated one by one wherever a shortcut is in any doubt.
  std::int64_t most_transfers_insisted_on = 5'000'000;
  Progress* progress = nullptr;
  Observer* observer = nullptr;
  Surroundings surroundings;

  bool allows_shortcuts() const { return !exact && observer == nullptr && surroundings.are_quiet(); }
};

}  // namespace collsim
