// Finds traffic that could never start.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/schedule/traffic.h"

namespace collsim {

/// Flows of which each waits for the next, and the last for the first. Empty if there are none.
std::vector<std::int32_t> find_wait_circle(const Traffic& traffic);

}  // namespace collsim
