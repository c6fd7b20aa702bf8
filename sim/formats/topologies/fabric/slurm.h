// Slurm's topology.conf, with trees, blocks or rings, and the like output of `scontrol show topology`.
#pragma once

#include <span>
#include <string_view>

#include "sim/formats/text.h"
#include "sim/formats/topologies/fabric/sketch.h"
#include "sim/formats/topologies/import.h"

namespace collsim::importing {

bool is_slurm_topology(std::span<const Line> lines);
FabricSketch read_slurm_topology(std::string_view text, Import& import);

}  // namespace collsim::importing
