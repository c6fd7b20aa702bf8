// A topology with the communicator of all its ranks, for the tests of what NCCL decides.
#pragma once

#include <string>
#include <vector>

#include "sim/libraries/nccl/search/communicator.h"
#include "sim/topology/load.h"

namespace collsim::nccl {

inline std::vector<Rank> uncut_ranks(const Topology& topology) {
  std::vector<Rank> ranks;
  for (Rank rank = 0; rank < topology.rank_count; ++rank) {
    if (!topology.devices[rank].cut) ranks.push_back(rank);
  }
  return ranks;
}

inline Topology nodes_of(const std::string& scenario, int nodes, std::vector<Setting> settings = {}) {
  settings.push_back({"nodes", std::to_string(nodes)});
  return load_topology(scenario, settings);
}

inline Communicator communicator_of(const Topology& topology, const std::vector<std::string>& variables = {},
                                    Version version = {}) {
  return {ArcGraph{topology}, uncut_ranks(topology), parse_environment(variables, version)};
}

}  // namespace collsim::nccl
