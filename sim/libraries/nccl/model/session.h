// NCCL, as a library that analysis can call.
#pragma once

#include <memory>

#include "sim/libraries/library.h"

namespace collsim::nccl {

std::unique_ptr<const Session> open_session(const Order& order);

}  // namespace collsim::nccl
