// The results of `compare`.
#pragma once

#include <string>

#include "sim/analysis/compare.h"
#include "sim/report/format.h"
#include "sim/topology/topology.h"

namespace collsim {

/// `comparison` has at least one size and one algorithm. If `scored`, the algorithms are also ranked over all sizes.
std::string report_comparison(const Topology& topology, const Comparison& comparison, bool scored, Format format);

}  // namespace collsim
