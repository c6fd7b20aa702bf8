// How HCCL sees a job's ranks: as nodes, each a full mesh, with rails between them.
#pragma once

#include <string>

#include "sim/algorithms/job.h"
#include "sim/algorithms/planning/layout.h"

namespace collsim::hccl {

struct Placement {
  /// The root comes first. Nodes that differ in size have no rails, and each rank then counts as a node.
  Layout layout;
  std::string obstacle;  ///< Why none of HCCL's algorithms can run, as a clause; or empty.
};

Placement place(const Job& job);

}  // namespace collsim::hccl
