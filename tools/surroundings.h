// The options for what else goes on during a run: other traffic, and jitter.
#pragma once

#include <string>
#include <vector>

#include "sim/analysis/request.h"
#include "sim/schedule/traffic.h"
#include "tools/command.h"

namespace collsim {

inline constexpr Option trials_option{"trials", "N", "run with N seeds, and give the median, p99 and spread"};

OptionGroup surroundings_options();

/// From a file, or from what the caller holds.
Traffic read_traffic(const Arguments& arguments, const std::string& name, const Topology& topology);

/// Other jobs run under the same library as the one that is timed.
Surroundings read_surroundings(const Arguments& arguments, const Topology& topology, const LibraryOptions& library);

/// The ranks that other jobs leave free; none if there are no other jobs.
std::vector<Rank> ranks_left_by_jobs(const Arguments& arguments, const Topology& topology);

}  // namespace collsim
