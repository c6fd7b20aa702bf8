// What users ask of a training job.
#pragma once

#include <optional>
#include <vector>

#include "sim/analysis/placement.h"
#include "sim/analysis/request.h"
#include "sim/workload/workload.h"

namespace collsim {

struct PlanRequest {
  Workload workload;
  std::vector<Rank> ranks;             ///< Those that jobs are placed on, in order; none means all that work.
  std::optional<Placement> placement;  ///< Of whole nodes. By default the workload's, or else packed.
  int most_layouts = 5;                ///< That a search gives.
  LibraryOptions library;
  SimulationOptions options;
};

}  // namespace collsim
