// The links of a topology, by the sorts of device that they join.
#pragma once

#include <string>
#include <vector>

#include "sim/topology/topology.h"

namespace collsim {

struct Tier {
  std::string name;  ///< Such as "leaf - spine", with the rate if that alone tells it from another.
  std::vector<LinkId> links;
};

/// In the order of their first links. Cut links are left out.
std::vector<Tier> tiers_of(const Topology& topology);

}  // namespace collsim
