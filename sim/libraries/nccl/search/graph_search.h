// The search for a node's rings or tree chains: attempts on ever looser terms (src/graph/search.cc).
#pragma once

#include "sim/libraries/nccl/search/packer.h"

namespace collsim::nccl {

struct Goal {
  Figure figure = Figure::ring;
  bool uses_network = false;
  int least_routes = 1;
  int most_routes = 1;
  CrossNic cross_nic = CrossNic::never;
};

/// Where nothing fits, the result is one slow route through the GPUs in order, as in NCCL.
Graph search_graph(const NodePaths& paths, Goal goal);

}  // namespace collsim::nccl
