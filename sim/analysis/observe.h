// Runs one collective under observation.
#pragma once

#include "sim/analysis/request.h"
#include "sim/analysis/result.h"
#include "sim/engine/observer.h"
#include "sim/routing/network.h"

namespace collsim {

/// Simulates every transfer of `request.algorithm`, which is not `auto`, at one size.
Result observe(const Network& network, const RunRequest& request, Bytes size, Observer& observer);

}  // namespace collsim
