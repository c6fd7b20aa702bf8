// Finds the few arcs on which the calls of a task graph can hold each other up.
#pragma once

#include <span>
#include <vector>

#include "sim/analysis/plan/call_timer.h"

namespace collsim {

/// Arcs that every call loads alike count as one. Those that have room for all streams at once are left out.
struct SharedArcs {
  int count = 0;
  std::vector<std::vector<Use>> of_call;  ///< The resources are numbered from 0 to below `count`.
};

SharedArcs shared_arcs(const TaskGraph& graph, std::span<const LoneCall* const> calls, std::size_t arc_count);

}  // namespace collsim
