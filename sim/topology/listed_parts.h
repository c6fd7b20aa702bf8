// The keys of a topology file that list parts one by one: `devices`, `switches`, `links`, `striped` and `addresses`.
#pragma once

#include "sim/topology/topology.h"
#include "sim/topology/yaml/fields.h"

namespace collsim {

/// Adds to a topology that has its ranks. The lists may name generated devices.
void add_listed_parts(const yaml::Fields& file, Topology& topology);

}  // namespace collsim
