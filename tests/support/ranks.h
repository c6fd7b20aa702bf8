// Lists of ranks, for the tests of every layer.
#pragma once

#include <numeric>
#include <vector>

#include "sim/topology/topology.h"

namespace collsim {

inline std::vector<Rank> first_ranks(int count) {
  std::vector<Rank> ranks(count);
  std::iota(ranks.begin(), ranks.end(), 0);
  return ranks;
}

inline std::vector<Rank> all_ranks(const Topology& topology) { return first_ranks(topology.rank_count); }

}  // namespace collsim
