// Runs one collective under observation.
#pragma once

#include <string>
#include <vector>

#include "sim/analysis/request.h"
#include "sim/analysis/result.h"
#include "sim/engine/observer.h"
#include "sim/routing/network.h"

namespace collsim {

struct Observation {
  Result result;
  std::vector<std::string> library_log;
};

/// Simulates every transfer of `request.algorithm`, which must name one algorithm, at one size.
Observation observe(const Network& network, const RunRequest& request, Bytes size, Observer& observer);

}  // namespace collsim
