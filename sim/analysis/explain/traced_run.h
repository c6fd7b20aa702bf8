// What a run's transfers did: its critical path, and the bytes on each arc.
#pragma once

#include <string>
#include <vector>

#include "sim/analysis/explain/link_use.h"
#include "sim/analysis/explain/time_split.h"
#include "sim/analysis/request.h"
#include "sim/analysis/result.h"
#include "sim/routing/network.h"

namespace collsim {

/// Of all the calls that were run in a row.
struct Tracing {
  TimeSplit split;
  ArcBytes carried;
  std::vector<bool> limited;  ///< For each arc, whether it may have been some flow's bottleneck.
};

struct TracedRun {
  Result result;
  std::vector<std::string> library_log;
  Tracing tracing;
};

/// Runs again what gave `baseline`, and follows every transfer. But a very long repeat is followed for some rounds
/// only, if a straight line from those leads to the baseline's time.
TracedRun trace_run(const Network& network, RunRequest request, const Result& baseline);

}  // namespace collsim
