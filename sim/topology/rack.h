// Nodes that share their NVSwitches, and so make one NVLink domain.
#pragma once

#include <span>

#include "sim/topology/cable.h"
#include "sim/topology/size_limits.h"
#include "sim/topology/topology.h"
#include "sim/topology/yaml/tree.h"

namespace collsim {

/// The default is no rack at all: each node stands alone.
struct Rack {
  int nodes = 1;
  int nvswitches = 0;
  bool nvswitches_reduce = false;
  Cable cable;
  int cables = 1;  ///< From each GPU to each NVSwitch.

  /// What `add_racks` adds to a cluster.
  PartCount parts(int all_nodes, int ranks_per_node) const;
};

/// `description` may be null.
Rack read_rack(const yaml::Value* description);

/// Gives these ranks a striped group of NVSwitches.
void add_rack(const Rack& rack, int number, std::span<const Rank> ranks, Topology& topology);

/// Gives each `rack.nodes` nodes in turn a striped group of NVSwitches. The last rack may be partly filled.
void add_racks(const Rack& rack, int ranks_per_node, Topology& topology);

}  // namespace collsim
