// Settles the links between a node's GPUs, where its file is ambiguous or silent.
#pragma once

#include "sim/formats/topologies/import.h"
#include "sim/formats/topologies/node/sketch.h"

namespace collsim::importing {

/// `reference` is a node of the model's scenario, which lends its wiring where that fits. Remarks on GPUs that are
/// short of links.
void settle_bonds(NodeSketch& node, const Topology& reference, Import& import);

}  // namespace collsim::importing
