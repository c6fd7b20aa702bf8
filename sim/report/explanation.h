// The results of `explain`.
#pragma once

#include <span>
#include <string>

#include "sim/analysis/explain/explain.h"
#include "sim/report/format.h"
#include "sim/topology/topology.h"

namespace collsim {

/// `explanations` holds at least one. The `table` format is sentences.
std::string report_explanations(const Topology& topology, std::span<const Explanation> explanations, Format format);

}  // namespace collsim
