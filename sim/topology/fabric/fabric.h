// Generated networks that join nodes, or bare ranks.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "sim/core/ids.h"
#include "sim/topology/size_limits.h"
#include "sim/topology/topology.h"
#include "sim/topology/yaml/tree.h"

namespace collsim {

/// What a fabric joins. A bare rank is a node of one rank, which is its own port.
struct Hosts {
  int nodes = 1;
  int ranks_per_node = 1;
  int ports_per_node = 1;
  int ports_per_rank = 1;  ///< That a rank has to choose from, being equally near.
  int nodes_per_rack = 1;  ///< That are joined without the fabric.

  int ports() const { return nodes * ports_per_node; }
};

/// A fabric that is read and sized but not yet built, so that one too large is refused before it takes any memory.
struct FabricPlan {
  PartCount parts;
  /// Adds the switches and links. `ports` are the devices to join, node by node.
  std::function<void(Topology& topology, std::span<const DeviceId> ports)> build = [](auto&, auto) {};
};

/// "2" or "2:1".
double parse_oversubscription(std::string_view text, const Location& where);

/// Adds network switches named `name` and a number from 0, and returns the first.
DeviceId add_switches(Topology& topology, std::string_view name, std::int64_t count, bool reduce);

}  // namespace collsim
