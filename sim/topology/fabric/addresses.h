// Addresses and link order that make `destination` routing load a Clos network evenly.
#pragma once

#include <span>
#include <vector>

#include "sim/topology/fabric/clos.h"
#include "sim/topology/topology.h"

namespace collsim {

/// One for each rank, or none if the ranks' numbers will do.
std::vector<int> addresses_of(const Clos& clos);

/// Puts the links from leaves to spines, which come leaf by leaf, in the order that those addresses count on.
void order_uplinks(const Clos& clos, std::span<Link> uplinks);

}  // namespace collsim
