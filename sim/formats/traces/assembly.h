// Joins the traces of a job's ranks into one graph of tasks.
#pragma once

#include <span>

#include "sim/formats/traces/rank_trace.h"
#include "sim/topology/topology.h"
#include "sim/workload/trace.h"

namespace collsim::traces {

/// `files` has a trace for each rank, in order, or one that stands for all. A rank of the job is the topology's rank of
/// the same number; one that is cut leaves its groups. Under the `ideal` library, ranks relay sends where
/// they must. Throws an InputError if the ranks' calls don't match.
Trace assemble(std::span<const RankTrace> files, const Topology& topology, LibraryName library);

}  // namespace collsim::traces
