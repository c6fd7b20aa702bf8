// Times a schedule on a network. It knows no collective and no algorithm, and never reads a slot.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "sim/engine/preparations.h"
#include "sim/engine/settings.h"
#include "sim/engine/simulation.h"

namespace collsim {

/// One schedule at any number of sizes. Threads may share an engine.
class Engine {
 public:
  /// The schedule is not cut into chunks. The network must outlive the engine.
  Engine(const Network& network, Schedule schedule, const EngineSettings& settings)
      : prepared_{network, std::move(schedule), settings.seed}, settings_{settings} {}

  const Schedule& schedule() const { return prepared_.schedule(); }
  const Demand& demand() const { return prepared_.demand(); }
  /// What a run adds to its progress.
  std::int64_t work(Scale scale) const {
    return prepared_.census().transfers * scale.chunks * schedule().call.overlapping * settings_.surroundings.trials;
  }

  /// Times one call. Gives nothing if it would go over the budget. Throws an InputError if it can't fit in memory.
  std::optional<Outcome> run(Scale scale, Budget budget = {}) const;

  /// Whether `run_sweep` can be quicker than a run for each size.
  bool gains_by_sweep(int chunks) const;
  /// Times one call for each of the factors, which ascend. Unless it gains by that, it simulates each.
  std::vector<std::optional<Outcome>> run_sweep(std::span<const double> factors, int chunks, Budget budget = {}) const;

 private:
  std::optional<Outcome> run_once(Scale scale, Budget budget) const;
  std::optional<Outcome> run_trials(Scale scale, Budget budget) const;

  Preparations prepared_;
  EngineSettings settings_;
};

}  // namespace collsim
