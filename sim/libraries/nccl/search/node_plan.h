// All the graphs of one kind of node.
#pragma once

#include "sim/libraries/nccl/search/packer.h"

namespace collsim::nccl {

/// Each route of `nvls` and `collnet_direct` is just a head. A graph that the node can't have is empty.
struct NodePlan {
  /// The graphs in the environment's file take the place of the search. Adds to its warnings.
  NodePlan(const NodeGraph& node, const Machine& machine, Environment& environment, int node_count);

  const Graph& graph_of(Algorithm algorithm) const;

  NodePaths paths;
  Graph ring;
  Graph tree;
  Graph nvls;
  Graph collnet_chain;
  Graph collnet_direct;
};

}  // namespace collsim::nccl
