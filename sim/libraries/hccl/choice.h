// Which algorithm HCCL takes, by the rules of release 8.2.
#pragma once

#include <vector>

#include "sim/algorithms/planning/layout.h"
#include "sim/libraries/hccl/settings.h"

namespace collsim::hccl {

/// Those that HCCL has for the collective on such nodes, whatever the size.
std::vector<Algorithm> candidates(Collective collective, const Layout& layout, const Settings& settings);

/// One of the candidates.
Algorithm choice(Collective collective, const Layout& layout, const Settings& settings, Bytes size);

}  // namespace collsim::hccl
