// Why a bus bandwidth can be higher than the rate of the wire.
#pragma once

#include <optional>

#include "sim/analysis/explain/link_use.h"
#include "sim/analysis/result.h"
#include "sim/routing/arc_graph.h"

namespace collsim {

/// The wire is the slowest link that the run needs to join its ranks. Faster links join them into islands, such as
/// nodes, and the rest describes the island with the most traffic, in its busier direction.
struct PastWireRate {
  Bandwidth wire;
  int ranks = 1;  ///< On the island.
  int links = 0;  ///< That carry its traffic.
  bool through_nics = false;
  Bytes crossing;  ///< Over those links.
  Bytes assumed;   ///< What the bus bandwidth counts.
};

/// Nothing if the bus bandwidth is no higher than the wire's rate.
std::optional<PastWireRate> past_wire_rate(const ArcGraph& graph, const ArcBytes& carried, const Result& result);

}  // namespace collsim
