// NCCL's and RCCL's topology XML: dumps of a live machine, and the templates that clouds supply.
#pragma once

#include <string_view>

#include "sim/formats/topologies/import.h"
#include "sim/formats/topologies/node/sketch.h"

namespace collsim::importing {

NodeSketch read_nccl_xml(std::string_view text, Import& import);

}  // namespace collsim::importing
