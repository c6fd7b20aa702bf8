// Chakra execution traces: a file of protobuf messages for each rank.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/formats/traces/rank_trace.h"

namespace collsim::traces {

/// Whether a file that starts so could be one. The format has no magic number.
bool starts_like_chakra(std::string_view head);

RankTrace read_chakra_file(const std::string& path);

/// That file and those beside it whose names differ only in the rank, in order of rank.
std::vector<RankTrace> read_chakra_files(const std::string& path);

}  // namespace collsim::traces
