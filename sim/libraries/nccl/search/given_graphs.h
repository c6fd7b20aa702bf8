// Lays the graphs of a file on a node, in place of NCCL's search.
#pragma once

#include "sim/libraries/nccl/environment/files.h"
#include "sim/libraries/nccl/search/packer.h"

namespace collsim::nccl {

/// The file's graph for an algorithm, which it must have. Throws an InputError at the channel that does not fit the
/// node, and adds a warning for what had to be assumed.
Graph fit_graph(const GraphFile& file, Algorithm algorithm, const NodePaths& paths, bool uses_network,
                Environment& environment);

}  // namespace collsim::nccl
