// Turns a settled sketch into devices and links.
#pragma once

#include "sim/formats/topologies/import.h"
#include "sim/formats/topologies/node/sketch.h"
#include "sim/topology/blueprint.h"

namespace collsim::importing {

/// One node, laid out as `read_node` would. `scenario` gives the latencies, and the speeds that the sketch lacks.
Topology graph_of(const NodeSketch& sketch, Blueprint& scenario, const Import& import);

}  // namespace collsim::importing
