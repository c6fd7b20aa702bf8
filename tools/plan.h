// What `plan` shares with its page.
#pragma once

#include "sim/topology/topology.h"
#include "tools/command.h"

namespace collsim {

/// As `read_topology`, but it leaves the workload's settings alone.
Topology read_plan_topology(const Arguments& arguments);

}  // namespace collsim
