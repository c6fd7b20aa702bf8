// What a topology holds, in sum.
#pragma once

#include <string>

#include "sim/report/format.h"
#include "sim/topology/findings.h"
#include "sim/topology/topology.h"
#include "sim/topology/write.h"

namespace collsim {

/// The table and JSON have the counts, the groups of links that are alike, the faults and the findings; CSV has the
/// counts.
std::string report_topology(const Topology& topology, const Findings& findings, Format format);

/// A line for each kind of fault that there is, such as "# cut: leaf0, leaf1".
std::string fault_comments(const Topology& topology);

}  // namespace collsim
