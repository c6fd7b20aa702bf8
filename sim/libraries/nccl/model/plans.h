// The schedules that NCCL's kernels run.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "sim/libraries/library.h"
#include "sim/libraries/nccl/model/kernel.h"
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

Plan ring_plan(const Blueprint& blueprint);
Plan pat_plan(const Blueprint& blueprint);
Plan tree_plan(const Blueprint& blueprint);
/// NVLS, NVLSTree, CollNetDirect and CollNetChain.
Plan switch_plan(const Blueprint& blueprint);
/// Send-recv, all-to-all, gather and scatter. `channels` are those of one message.
Plan p2p_plan(const Blueprint& blueprint);

/// The ranks of one channel, and the shape of whatever joins them.
struct Course {
  Channel channel;
  std::vector<int> parents;     ///< In trees, for each member. A root is its own.
  std::vector<int> node_sizes;  ///< Where the members are listed node by node.
};

/// One part for each distinct course, which carries the data of all the channels that take it. Courses of one shape
/// share a program, so that the engine can fold them.
Plan on_courses(const Blueprint& blueprint, Crew crew, const std::function<Course(int channel)>& course_of,
                const std::function<Program(const Course&)>& program_of);

/// The root first, and each member before its children. Trees that have the same shape get the same `parents`.
Course course_of(const ChannelTree& tree);

/// Each member copies slots from a connection's buffer, or into one.
Send local_copy(const Payload& payload);

}  // namespace collsim::nccl
