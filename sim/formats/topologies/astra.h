// The network YAML of ASTRA-sim's analytical backend.
#pragma once

#include <span>
#include <string_view>

#include "sim/formats/text.h"
#include "sim/formats/topologies/import.h"

namespace collsim::importing {

bool is_astra_network(std::span<const Line> lines);
Topology read_astra_network(std::string_view text, Import& import);

}  // namespace collsim::importing
