// What the plans of the tuned collectives share: a part for each way that their channels take.
#pragma once

#include <functional>
#include <vector>

#include "sim/libraries/nccl/model/blueprint.h"
#include "sim/libraries/nccl/model/kernel.h"

namespace collsim::nccl {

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
