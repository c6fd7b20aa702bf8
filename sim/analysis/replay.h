// How long does this traffic, or this recorded job, take?
#pragma once

#include "sim/analysis/request.h"
#include "sim/analysis/result.h"
#include "sim/schedule/traffic.h"
#include "sim/topology/topology.h"
#include "sim/workload/trace.h"

namespace collsim {

/// `traffic` must name ranks that are not cut, and must not wait in a circle.
Result replay(const Topology& topology, const Traffic& traffic, const SimulationOptions& options);

struct JobRecording;

struct TraceResult {
  Result result;  ///< Its size and its transfers count each collective and each send once.
  /// Means over the ranks, which add up to the time.
  Duration compute;
  Duration exposed;  ///< Communication with no computation beside it.
  Duration idle;     ///< The GPU waits for its host or for other ranks.
};

/// Throws an InputError if the topology has timed faults. `options` must have no surroundings. Fills in
/// `recording`, if there is one.
TraceResult replay(const Topology& topology, const Trace& trace, const LibraryOptions& library,
                   const SimulationOptions& options, JobRecording* recording = nullptr);

}  // namespace collsim
