// The result of `replay` for a recorded job.
#pragma once

#include <string>

#include "sim/analysis/replay.h"
#include "sim/report/format.h"

namespace collsim {

std::string report_trace(const Topology& topology, const Trace& trace, const TraceResult& replayed, Format format);

}  // namespace collsim
