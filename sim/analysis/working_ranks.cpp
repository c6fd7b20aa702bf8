#include "sim/analysis/working_ranks.h"

#include "sim/core/error.h"

namespace collsim {

std::vector<Rank> working_ranks(const Topology& topology) {
  std::vector<Rank> ranks;
  for (Rank rank = 0; rank < topology.rank_count; ++rank) {
    if (!topology.devices[rank].cut) ranks.push_back(rank);
  }
  if (ranks.empty()) throw InputError{"every rank is cut"};
  return ranks;
}

std::vector<std::vector<Rank>> working_groups(const Topology& topology, const Participants& participants) {
  if (participants.groups.empty()) return {working_ranks(topology)};
  return participants.groups;
}

}  // namespace collsim
