// Which GPUs each job gets.
#pragma once

#include <vector>

#include "sim/analysis/plan/plan_request.h"

namespace collsim {

/// For each job, in the order of its layout. No two jobs share a rank, and none is cut.
std::vector<std::vector<Rank>> ranks_of_jobs(const Topology& topology, const PlanRequest& request);

}  // namespace collsim
