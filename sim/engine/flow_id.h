// The name of a flow, which observers need without the solver.
#pragma once

#include <cstdint>

namespace collsim {

using FlowId = std::int32_t;

}  // namespace collsim
