// What else runs on the fabric, as schedules for the engine.
#pragma once

#include <memory>

#include "sim/analysis/request.h"
#include "sim/schedule/traffic.h"
#include "sim/topology/topology.h"

namespace collsim {

std::shared_ptr<const Schedule> background_traffic(const Traffic& traffic);

/// One call of the request's first size, by the algorithm that the job would take if it had the fabric to itself.
std::shared_ptr<const Schedule> background_job(const Topology& topology, const RunRequest& request);

}  // namespace collsim
