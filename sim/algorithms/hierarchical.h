// One algorithm inside each node or leaf, and another along each rail between them.
#pragma once

#include "sim/algorithms/job.h"

namespace collsim {

Plan hierarchical_all_reduce(const Job& job);
Plan hierarchical_all_gather(const Job& job);
Plan hierarchical_reduce_scatter(const Job& job);

}  // namespace collsim
