// Which GPUs the model of a training step was checked on.
#pragma once

#include <string_view>

#include "sim/topology/topology.h"

namespace collsim {

/// What no measured step backs, to follow "the times for"; empty if the topology has GPUs that were measured.
std::string_view unmeasured_gpus(const Topology& topology);

}  // namespace collsim
