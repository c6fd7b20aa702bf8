// Why does this collective take that long, and what would make it faster?
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/analysis/explain/link_use.h"
#include "sim/analysis/explain/time_split.h"
#include "sim/analysis/explain/upgrades.h"
#include "sim/analysis/explain/wire_rate.h"
#include "sim/analysis/request.h"
#include "sim/analysis/result.h"
#include "sim/topology/topology.h"

namespace collsim {

struct Explanation {
  Result result;                         ///< Of the run that was traced.
  std::vector<std::string> library_log;  ///< What the library would log of its channels.
  TimeSplit split;
  Formula formula;
  Bottleneck bottleneck;
  std::vector<TierUse> tiers;             ///< Busiest first.
  std::optional<PastWireRate> past_wire;  ///< If the bus bandwidth passes the wire's rate.
  std::vector<Upgrade> upgrades;          ///< All that were tried, best first.
};

/// One for each size, in the order asked for.
std::vector<Explanation> explain(const Topology& topology, const RunRequest& request);

}  // namespace collsim
