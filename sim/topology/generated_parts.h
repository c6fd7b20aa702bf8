// The keys of a topology file that make many parts at once: `ranks`, `node`, `nodes` and `fabric`.
#pragma once

#include "sim/topology/topology.h"
#include "sim/topology/yaml/fields.h"

namespace collsim {

/// Gives an empty topology its ranks, nodes and fabric.
void add_generated_parts(const yaml::Fields& file, Topology& topology);

}  // namespace collsim
