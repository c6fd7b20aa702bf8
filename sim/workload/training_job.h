// One job, as a workload file gives it.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "sim/core/error.h"
#include "sim/workload/training.h"

namespace collsim {

struct TrainingJob {
  std::string name;
  Location where;
  Training training;
  /// The keys that were left out, and that depend on the machine: those of the layout to search for, `dp` and
  /// `global_batch`. `training` has stand-ins for them.
  std::set<std::string, std::less<>> open;
  std::optional<int> gpus;
  std::string ranks;  ///< As `--ranks` lists them; empty if the placement chooses.
  Location ranks_where;
  std::optional<double> tokens;  ///< To train on.
};

}  // namespace collsim
