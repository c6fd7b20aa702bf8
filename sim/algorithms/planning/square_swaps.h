// Makes one more ring of the links that other rings leave over.
#pragma once

#include <optional>
#include <vector>

#include "sim/algorithms/planning/tour.h"
#include "sim/routing/lists.h"

namespace collsim {

/// `rings` share no link, and `spare` gives each stop's two neighbours by the links that are left, which fall into
/// several cycles. The result has one ring more, all on the same links and sharing none, if the search finds that.
std::optional<std::vector<Tour>> with_one_more_ring(const std::vector<Tour>& rings, const Lists<int>& spare);

}  // namespace collsim
