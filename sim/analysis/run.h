// How long does this collective take?
#pragma once

#include <vector>

#include "sim/analysis/request.h"
#include "sim/analysis/result.h"
#include "sim/topology/topology.h"

namespace collsim {

/// One result for each size, in the order asked for.
std::vector<Result> run(const Topology& topology, const RunRequest& request);

}  // namespace collsim
