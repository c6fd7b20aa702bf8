// PyTorch profiler traces, which record when each kernel ran but not what it waited for.
#pragma once

#include <string>

#include "sim/formats/traces/rank_trace.h"

namespace collsim::traces {

/// Infers the dependencies, by the rules in docs/traces.md. If every call took as long as it did, they would give each
/// kernel its recorded start.
RankTrace read_kineto(const std::string& path);

}  // namespace collsim::traces
