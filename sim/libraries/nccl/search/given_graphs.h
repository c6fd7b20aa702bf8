// Between a graph file and the plan of a node, in both directions.
#pragma once

#include "sim/libraries/nccl/environment/files.h"
#include "sim/libraries/nccl/search/node_plan.h"

namespace collsim::nccl {

/// The file's graph for an algorithm, which it must have. Throws an InputError at the channel that does not fit the
/// node, and adds a warning for what had to be assumed.
Graph fit_graph(const GraphFile& file, Algorithm algorithm, const NodePaths& paths, bool uses_network,
                Environment& environment);

/// All the graphs of a plan.
GraphFile graph_file_of(const NodePlan& plan, const NodeGraph& node, bool uses_network);

}  // namespace collsim::nccl
