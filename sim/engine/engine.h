// Times a schedule on a network. It knows no collective and no algorithm, and never reads a slot.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "sim/core/random.h"
#include "sim/engine/simulation.h"
#include "sim/routing/network.h"
#include "sim/schedule/census.h"

namespace collsim {

/// A schedule's data, times `factor`, in `chunks`.
struct Scale {
  double factor = 1;
  int chunks = 1;
};

/// The most that may be simulated event by event.
struct Budget {
  std::int64_t transfers = std::numeric_limits<std::int64_t>::max();
  std::int64_t in_flight = std::numeric_limits<std::int64_t>::max();
};

struct EngineSettings {
  Seed seed = 0;       ///< For `ecmp` routing.
  bool exact = false;  ///< Take no shortcut. Nor is any taken if there is an observer.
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
  std::int64_t work(Scale scale) const { return census_.transfers * scale.chunks; }

  /// Gives nothing if it would go over the budget. Throws an InputError if it can't fit in memory.
  std::optional<Outcome> run(Scale scale, Budget budget = {}) const;

 private:
  const Network& network_;
  Schedule schedule_;
  EngineSettings settings_;
  Census census_;
};

}  // namespace collsim
