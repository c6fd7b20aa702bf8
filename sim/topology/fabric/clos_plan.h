// Counts the parts of a Clos network, and wires it.
#pragma once

#include "sim/topology/fabric/clos.h"

namespace collsim {

FabricPlan plan_clos(const Clos& clos);

}  // namespace collsim
