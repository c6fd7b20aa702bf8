// All-to-all, even or from a matrix of sizes.
#pragma once

#include <functional>

#include "sim/algorithms/job.h"

namespace collsim {

/// Like `on_ranks`, for a pattern that is made from the job's matrix in the order of `ranks`, or from null if it has
/// none.
Plan on_ranks_with_sizes(const Job& job, const std::vector<Rank>& ranks,
                         const std::function<Pattern(const SizeMatrix*)>& pattern_for);

Plan direct_all_to_all(const Job& job);
Plan pairwise_all_to_all(const Job& job);
Plan bruck_all_to_all(const Job& job);
Plan two_level_all_to_all(const Job& job);

}  // namespace collsim
