// What NCCL has decided for a call, from which its schedule is built.
#pragma once

#include "sim/algorithms/job.h"
#include "sim/libraries/nccl/search/communicator.h"
#include "sim/libraries/nccl/tuning/work.h"

namespace collsim::nccl {

/// All that a plan depends on.
struct Blueprint {
  const Communicator& communicator;
  const Job& job;
  Collective collective = Collective::all_reduce;
  Algorithm algorithm = Algorithm::ring;
  Protocol protocol = Protocol::simple;
  int channels = 1;
  int slices = 1;  ///< Of each chunk.
  int slices_in_flight = buffer_slots;
  /// LL128 passes data on as it arrives, which sending each chunk in pieces comes close to.
  int pieces = 1;
};

}  // namespace collsim::nccl
