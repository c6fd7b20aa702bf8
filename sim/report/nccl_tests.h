// Results in the layout of nccl-tests 2.13 and later, for the scripts that parse it.
#pragma once

#include <span>
#include <string>

#include "sim/analysis/request.h"
#include "sim/analysis/result.h"
#include "sim/topology/topology.h"

namespace collsim {

/// Both halves of a row show the one prediction, which is for out of place.
std::string report_as_nccl_tests(const Topology& topology, const RunRequest& request, std::span<const Result> results);

}  // namespace collsim
