// The keys of a topology file that make many parts at once: `ranks`, `node`, `nodes` and `fabric`.
#pragma once

#include <span>

#include "sim/topology/topology.h"
#include "sim/topology/yaml/fields.h"

namespace collsim {

/// Gives an empty topology its ranks, nodes and fabric.
void add_generated_parts(const yaml::Fields& file, Topology& topology);

/// The same, with `node` in place of the file's. The fabric plugs into `node_ports`.
void add_generated_parts(const yaml::Fields& file, const Topology& node, std::span<const DeviceId> node_ports,
                         Topology& topology);

}  // namespace collsim
