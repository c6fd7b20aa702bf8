// What became of one design.
#pragma once

#include <algorithm>
#include <string>

#include "sim/topology/inventory.h"
#include "sim/topology/topology.h"

namespace collsim {

struct DesignOutcome {
  Inventory inventory;  ///< Empty if the topology could not be built.
  Routing routing = Routing::destination;
  std::string report;   ///< The JSON that the command gives for this design alone; empty if it failed.
  std::string failure;  ///< Why it did.

  /// Empty if the topology could not be built.
  std::string machine_name() const {
    const auto gpus = std::ranges::find(inventory, Item::gpu, &Lot::item);
    return gpus == inventory.end() ? "" : gpus->type;
  }
};

}  // namespace collsim
