// How far a real machine may be from a library model's prediction.
#pragma once

#include "sim/analysis/result.h"
#include "sim/libraries/library.h"
#include "sim/topology/topology.h"

namespace collsim {

/// From the errors that the machine's file records for jobs of this span and size.
Likely likely_range(const Topology& topology, LibraryName library, const Recipe& recipe, const Result& result);

}  // namespace collsim
