// Picks out the links that a fault or an upgrade would act on.
#pragma once

#include <functional>
#include <set>

#include "sim/topology/topology.h"

namespace collsim::checking {

using LinkFilter = std::function<bool(const Topology&, const Link&)>;

/// Directly, or by an NVSwitch.
bool is_between_gpus(const Topology& topology, const Link& link);
/// Between two switches of the network.
bool is_uplink(const Topology& topology, const Link& link);
/// From a node into the network.
bool is_cable(const Topology& topology, const Link& link);

LinkFilter links_at(std::set<DeviceId> devices);
LinkFilter both(const LinkFilter& first, const LinkFilter& second);

template <typename Change>
void change_links(Topology& topology, const LinkFilter& is_meant, const Change& change) {
  for (Link& link : topology.links) {
    if (is_meant(topology, link)) change(link);
  }
}

}  // namespace collsim::checking
