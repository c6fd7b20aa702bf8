// From a request to the schedule that a file would hold.
#pragma once

#include "sim/analysis/request.h"
#include "sim/routing/network.h"

namespace collsim {

/// The algorithm that the request names, planned for its one group at no library's costs. `auto` is the fastest at the
/// last of the sizes.
StoredSchedule stored_algorithm(const Network& network, RunRequest request);

}  // namespace collsim
