// What a topology holds, in sum.
#pragma once

#include <string>
#include <vector>

#include "sim/report/format.h"
#include "sim/topology/findings.h"
#include "sim/topology/topology.h"
#include "sim/topology/write.h"

namespace collsim {

/// The table and JSON have the counts, the groups of links that are alike, the faults and the findings; CSV has the
/// counts.
std::string report_topology(const Topology& topology, const Findings& findings, Format format);

/// A line on what is cut and a line on what is degraded, each if there is any.
std::vector<std::string> describe_faults(const TopologySummary& summary);

}  // namespace collsim
