// PyTorch's table of process groups, which both profiler and Chakra traces carry.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "sim/formats/traces/rank_trace.h"

namespace collsim::traces {

struct ListedGroups {
  std::map<std::string, std::vector<Rank>> ranks;  ///< By name.
  std::optional<int> job_ranks;
};

/// A list that is too long is written as "[0, 8, 16, ..., 1016]", or left empty.
std::vector<Rank> ranks_of(const nlohmann::json& list, int size, Rank first = 0, int stride = 1);

ListedGroups groups_of(const nlohmann::json& table);

/// Finds the table, as JSON, within some other text.
ListedGroups groups_listed_in(std::string_view text);

}  // namespace collsim::traces
