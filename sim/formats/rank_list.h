// Lists of ranks as people type them: "0-7,12", or a name on each line.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/core/error.h"
#include "sim/topology/topology.h"

namespace collsim {

/// At least one rank, each once, in the order listed; some may be cut. A range may run downwards.
std::vector<Rank> parse_rank_list(std::string_view text, const Topology& topology, const Location& where);

/// As parse_rank_list, and passes over a heading such as "rank".
std::vector<Rank> load_rank_list(const std::string& path, const Topology& topology);

}  // namespace collsim
