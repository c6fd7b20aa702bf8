// NCCL, as a library that analysis can call.
#pragma once

#include <memory>

#include "sim/libraries/library.h"
#include "sim/libraries/nccl/environment/environment.h"
#include "sim/libraries/nccl/tuning/call.h"

namespace collsim::nccl {

Environment environment_of(const Order& order);
/// Of no size yet.
Call call_of(const Order& order);

std::unique_ptr<const Session> open_session(const Order& order);

}  // namespace collsim::nccl
