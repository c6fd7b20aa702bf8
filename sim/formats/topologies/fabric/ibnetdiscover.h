// The output of `ibnetdiscover`: its records, its `-p` listing of ports, and the short form that ibsim reads.
#pragma once

#include <span>

#include "sim/formats/text.h"
#include "sim/formats/topologies/fabric/sketch.h"
#include "sim/formats/topologies/import.h"

namespace collsim::importing {

bool is_ibnetdiscover(std::span<const Line> lines);
FabricSketch read_ibnetdiscover(std::span<const Line> lines, Import& import);

}  // namespace collsim::importing
