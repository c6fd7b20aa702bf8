// How long does this collective, or this traffic, take?
#pragma once

#include <vector>

#include "sim/analysis/request.h"
#include "sim/analysis/result.h"
#include "sim/schedule/traffic.h"
#include "sim/topology/topology.h"

namespace collsim {

/// One result for each size, in the order asked for.
std::vector<Result> run(const Topology& topology, const RunRequest& request);

/// `traffic` must name ranks that are not cut, and must not wait in a circle.
Result replay(const Topology& topology, const Traffic& traffic, const SimulationOptions& options);

}  // namespace collsim
