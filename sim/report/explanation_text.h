// An explanation in plain sentences.
#pragma once

#include <string>

#include "sim/analysis/explain/explain.h"
#include "sim/topology/topology.h"

namespace collsim {

/// The answer first, then a section for each reason.
std::string explanation_text(const Topology& topology, const Explanation& explanation);

const std::string& tier_name(const Explanation& explanation, int tier);

/// What to do, such as "double the leaf - spine links' speed".
std::string describe_upgrade(const Explanation& explanation, const Upgrade& upgrade);

/// Whole sentences.
std::string describe_past_wire(const Result& result, const PastWireRate& past);

}  // namespace collsim
