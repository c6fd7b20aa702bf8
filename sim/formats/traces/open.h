// Recorded jobs, in whichever format they come.
#pragma once

#include <optional>
#include <string>

#include "sim/topology/topology.h"
#include "sim/workload/trace.h"

namespace collsim {

/// Reads a Chakra trace, a PyTorch profiler trace or a SimAI workload, which it tells apart by their content. Gives
/// nothing, and reads no more than the start, if the file is plain text of another kind or is a pipe.
std::optional<Trace> open_trace(const std::string& path, const Topology& topology, LibraryName library);

/// Whether text that starts so is a trace of one of those kinds.
bool starts_like_trace(std::string_view head);

}  // namespace collsim
