// Which collective in one rank's file is which in the others'.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/formats/traces/groups.h"
#include "sim/formats/traces/sourced_graph.h"

namespace collsim::traces {

/// One collective, which each member of its group must reach.
struct Meeting {
  Source first;
  Bytes size;  ///< The largest that any member gives.
  std::vector<Rank> members;
  std::optional<TaskId> task;
};

/// For each of the job's groups, its collectives in turn: the n-th on one rank is the n-th on the others. Throws an
/// InputError if they differ, or a rank has too few.
std::vector<std::vector<Meeting>> match_collectives(std::span<const RankTrace> files, const JobGroups& groups);

}  // namespace collsim::traces
