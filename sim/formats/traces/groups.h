// Which ranks run a call of a trace.
#pragma once

#include <span>
#include <vector>

#include "sim/formats/traces/rank_trace.h"
#include "sim/workload/task_graph.h"

namespace collsim::traces {

/// Where one rank stands for all: its group, and those that the other ranks would have in its place. Only a group of
/// evenly spaced ranks shows what they are; any other stays alone.
Groups groups_like(std::vector<Rank> group, int job_ranks);

/// The process groups of a job with a file for each rank.
struct JobGroups {
  std::vector<ProcessGroup> all;
  std::vector<std::vector<int>> places;  ///< In `all`, of each group of each file.
};

/// A group that no file lists has the ranks that name it.
JobGroups match_groups(std::span<const RankTrace> files);

}  // namespace collsim::traces
