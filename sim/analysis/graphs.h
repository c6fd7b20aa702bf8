// The channels that NCCL would find, as its graph file has them.
#pragma once

#include "sim/libraries/library.h"
#include "sim/libraries/nccl/environment/files.h"
#include "sim/topology/topology.h"

namespace collsim {

/// For a communicator of all working ranks. Logs a warning if one node's graphs don't serve the others.
nccl::GraphFile nccl_graphs(const Topology& topology, const LibraryOptions& options);

}  // namespace collsim
