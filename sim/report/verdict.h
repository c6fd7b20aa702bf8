// Whether a schedule is right, and if not, where it first goes wrong.
#pragma once

#include <string>

#include "sim/analysis/verify.h"
#include "sim/report/format.h"

namespace collsim {

std::string report_verdict(const Topology& topology, const StoredSchedule& stored, const Verdict& verdict,
                           Format format);

/// A clause, for a verdict that has relayed pairs.
std::string describe_relays(const Topology& topology, const Verdict& verdict);

}  // namespace collsim
