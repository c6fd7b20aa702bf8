// The plan of a node as a graph file, as NCCL_GRAPH_DUMP_FILE would get it.
#pragma once

#include "sim/libraries/nccl/environment/files.h"
#include "sim/libraries/nccl/search/node_plan.h"

namespace collsim::nccl {

GraphFile graph_file_of(const NodePlan& plan, const NodeGraph& node, bool uses_network);

}  // namespace collsim::nccl
