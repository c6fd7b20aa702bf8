// The results of `synthesize`.
#pragma once

#include <string>

#include "sim/analysis/synthesis/synthesize.h"
#include "sim/report/format.h"

namespace collsim {

std::string report_synthesis(const Topology& topology, const Synthesis& synthesis, Format format);

}  // namespace collsim
