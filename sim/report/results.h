// The results of `run` and `replay`.
#pragma once

#include <span>
#include <string>

#include "sim/analysis/result.h"
#include "sim/report/format.h"
#include "sim/topology/topology.h"

namespace collsim {

/// `results` holds at least one, all of the same collective on the same ranks of `topology`.
std::string report_results(const Topology& topology, std::span<const Result> results, Format format);

}  // namespace collsim
