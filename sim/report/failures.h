// What each single failure would cost.
#pragma once

#include <span>
#include <string>

#include "sim/analysis/faults/faults.h"
#include "sim/report/format.h"

namespace collsim {

/// The table groups failures that are alike; JSON and CSV list them all.
std::string report_failures(const Topology& topology, std::span<const FaultRanking> rankings, Format format);

}  // namespace collsim
