// HCCL, the collective library of Huawei's Ascend NPUs.
#pragma once

#include <memory>

#include "sim/libraries/library.h"

namespace collsim::hccl {

std::unique_ptr<const Session> open_session(const Order& order);

}  // namespace collsim::hccl
