// Asks for a bound on all the ranks of a topology.
#pragma once

#include <vector>

#include "sim/bounds/bounds.h"
#include "tests/support/ranks.h"

namespace collsim {

/// An empty group in the query stands for every rank.
inline Bound bound_of(const Topology& topology, BoundQuery query, Bytes size) {
  const std::vector<Rank> ranks = all_ranks(topology);
  if (query.group.empty()) query.group = ranks;
  return Bounds{Network{topology}, query}.at(size);
}

}  // namespace collsim
