// The matrices that `nvidia-smi topo -m` and `npu-smi info -t topo` print.
#pragma once

#include <span>

#include "sim/formats/text.h"
#include "sim/formats/topologies/import.h"
#include "sim/formats/topologies/node/sketch.h"

namespace collsim::importing {

bool is_nvidia_smi(std::span<const Line> lines);
bool is_npu_smi(std::span<const Line> lines);

/// Reads either, with any text above and below.
NodeSketch read_smi_matrix(std::span<const Line> lines, Import& import);

}  // namespace collsim::importing
