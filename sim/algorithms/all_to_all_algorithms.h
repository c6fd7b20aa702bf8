// All-to-all, even or from a matrix of sizes.
#pragma once

#include "sim/algorithms/job.h"

namespace collsim {

Plan direct_all_to_all(const Job& job);
Plan pairwise_all_to_all(const Job& job);
Plan bruck_all_to_all(const Job& job);
Plan two_level_all_to_all(const Job& job);

}  // namespace collsim
