// Times a schedule on a network. It knows no collective and no algorithm, and never reads a slot.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "sim/core/lazy.h"
#include "sim/core/progress.h"
#include "sim/core/random.h"
#include "sim/cost/journeys.h"
#include "sim/engine/shortcuts/fold.h"
#include "sim/engine/shortcuts/lockstep.h"
#include "sim/engine/simulation.h"
#include "sim/routing/network.h"
#include "sim/schedule/census.h"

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

struct EngineSettings {
  Seed seed = 0;       ///< For `ecmp` routing.
  bool exact = false;  ///< Take no shortcut. Nor is any taken if there is an observer.
  /// A run of fewer transfers is quick as it is, and takes no shortcut.
  std::int64_t least_transfers_cut_short = 50'000;
  bool takes_any_sample = false;  ///< Keep a fold even where contention is chaotic, and `exact` would round otherwise.
  Progress* progress = nullptr;
  Observer* observer = nullptr;
};

/// One schedule at any number of sizes. Threads may share an engine.
class Engine {
 public:
  /// The schedule is not cut into chunks. The network must outlive the engine.
  Engine(const Network& network, Schedule schedule, EngineSettings settings);

  const Schedule& schedule() const { return schedule_; }
  /// What a run adds to its progress.
  std::int64_t work(Scale scale) const { return census_.transfers * scale.chunks * schedule_.call.overlapping; }

  /// Times one call. Gives nothing if it would go over the budget. Throws an InputError if it can't fit in memory.
  std::optional<Outcome> run(Scale scale, Budget budget = {}) const;

 private:
  class Run;

  /// These serve every scale. Each is null if it does not apply.
  const Fold* fold() const;
  const Lockstep* lockstep(const Reporter& report) const;
  const TypicalTransfer& typical() const;

  const Network& network_;
  Schedule schedule_;
  EngineSettings settings_;
  Census census_;
  Lazy<TypicalTransfer> typical_;
  Lazy<std::optional<Fold>> fold_;
  Lazy<std::optional<Lockstep>> lockstep_;
};

}  // namespace collsim
