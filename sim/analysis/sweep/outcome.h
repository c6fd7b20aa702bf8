// What became of one design.
#pragma once

#include <string>

#include "sim/topology/inventory.h"

namespace collsim {

struct DesignOutcome {
  Inventory inventory;  ///< Empty if the topology could not be built.
  std::string report;   ///< The JSON that the command gives for this design alone; empty if it failed.
  std::string failure;  ///< Why it did.
};

}  // namespace collsim
