// SimAI workload files: a line for each layer, with its compute times and collectives.
#pragma once

#include <string>
#include <string_view>

#include "sim/formats/traces/rank_trace.h"

namespace collsim::traces {

bool starts_like_simai_workload(std::string_view head);

/// One pass forward and one back. The job has `usual_ranks` unless the file says.
RankTrace read_simai_workload(const std::string& path, int usual_ranks);

}  // namespace collsim::traces
