// Asks one question of many designs, on all cores.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sim/analysis/sweep/designs.h"
#include "sim/analysis/sweep/journal.h"
#include "sim/analysis/sweep/outcome.h"
#include "sim/core/progress.h"

namespace collsim {

/// Gives the JSON report of one design.
using DesignRun = std::function<std::string()>;

/// Both are called from several threads at once. An error from either, or from the run, fails that design alone.
struct Question {
  std::function<Topology(const Design&)> build;
  /// Reads the rest of the request, and simulates nothing. The topology outlives the run.
  std::function<DesignRun(const Design&, const Topology&)> prepare;
};

/// The key whose values stand in place of the topology itself.
bool is_machine_key(std::string_view key);
/// Empty if the machine is not varied.
std::string machine_of(const Design& design);

/// Throws the first design's InputError if none can even be prepared, as when a key is mistyped.
void require_a_sound_design(const Designs& designs, const Question& question);

/// Every `count`th design, from `index`.
struct Share {
  std::size_t index = 0;
  std::size_t count = 1;
};

struct SweepOptions {
  const Journal* journal = nullptr;  ///< Its rows are not run again, and it gets each new one at once.
  Progress* progress = nullptr;      ///< Counts designs.
  std::optional<int> threads;        ///< By default, one a core.
  Share share;
};

/// An outcome for each design of the share, in order. Interrupted, from any design, ends the sweep.
std::vector<DesignOutcome> sweep(const Designs& designs, const Question& question, const SweepOptions& options = {});

}  // namespace collsim
