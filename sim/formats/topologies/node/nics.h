// Decides which NICs of a node carry its collectives. No file of a node says which are cabled to the fabric.
#pragma once

#include "sim/formats/topologies/import.h"
#include "sim/formats/topologies/node/sketch.h"

namespace collsim::importing {

/// Puts those NICs first, in the order of their GPUs, and returns how many they are. By default they are the ones that
/// NCCL would use: the nearest to each GPU. `--set nics=` names or counts them, and adds them to a node that shows
/// none.
int choose_nics(NodeSketch& node, bool is_networked, Import& import);

/// Remarks on NICs that are slow, or far from the GPUs. The first `chosen` are in use.
void check_nics(const NodeSketch& node, int chosen, Import& import);

}  // namespace collsim::importing
