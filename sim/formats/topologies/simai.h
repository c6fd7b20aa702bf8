// The topology files of SimAI's ns-3 backend.
#pragma once

#include <span>

#include "sim/formats/text.h"
#include "sim/formats/topologies/import.h"

namespace collsim::importing {

bool is_simai_topology(std::span<const Line> lines);
Topology read_simai_topology(std::span<const Line> lines, Import& import);

}  // namespace collsim::importing
