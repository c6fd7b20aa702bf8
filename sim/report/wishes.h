// What a buyer brings to a sweep's report. No simulation depends on it.
#pragma once

#include <optional>
#include <vector>

#include "sim/analysis/sweep/ranking.h"
#include "sim/topology/inventory.h"

namespace collsim {

struct Wishes {
  std::optional<PriceList> prices;
  std::vector<Target> targets;
};

}  // namespace collsim
