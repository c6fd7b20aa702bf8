// The ranks that run a request.
#pragma once

#include <vector>

#include "sim/analysis/request.h"
#include "sim/topology/topology.h"

namespace collsim {

/// Those that are not cut. Throws an InputError if there is none.
std::vector<Rank> working_ranks(const Topology& topology);

/// The participants' groups or, if they list none, one of every working rank.
std::vector<std::vector<Rank>> working_groups(const Topology& topology, const Participants& participants);

}  // namespace collsim
