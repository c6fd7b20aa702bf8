// The schedules that NCCL's kernels run.
#pragma once

#include "sim/libraries/nccl/model/blueprint.h"

namespace collsim::nccl {

Plan ring_plan(const Blueprint& blueprint);
Plan pat_plan(const Blueprint& blueprint);
Plan tree_plan(const Blueprint& blueprint);
/// NVLS, NVLSTree, CollNetDirect and CollNetChain.
Plan switch_plan(const Blueprint& blueprint);
/// Send-recv, all-to-all, gather and scatter. `channels` are those of one message.
Plan p2p_plan(const Blueprint& blueprint);

}  // namespace collsim::nccl
