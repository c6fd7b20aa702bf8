// A machine, described once and repeated.
#pragma once

#include <span>
#include <vector>

#include "sim/core/ids.h"
#include "sim/topology/topology.h"
#include "sim/topology/yaml/tree.h"

namespace collsim {

/// One node as a topology of its own, with short names such as `gpu0`. GPUs that take no part are left out.
Topology read_node(const yaml::Value& description);

/// Keeps the first `used` GPUs. A NIC that hangs on nothing but the others is part of them, and goes too.
Topology with_first_gpus(const Topology& whole, int used);

/// Makes the node's NVSwitches one striped group, and says whether they can multicast and sum.
void stripe_nvswitches(Topology& node, bool reduce);

/// Fills an empty topology with the ranks of every node, then their other devices.
void repeat_node(const Topology& node, int nodes, Topology& topology);

/// The devices of a node that a fabric plugs into: its NICs, or its GPUs if it has none.
std::vector<DeviceId> ports_of(const Topology& node);

/// How many of `ports` are nearest to the first GPU, with no CPU on the way; at least 1.
int ports_per_rank(const Topology& node, std::span<const DeviceId> ports);

/// What `repeat_node` makes of a device in copy number `copy` of `nodes`.
DeviceId id_in_cluster(const Topology& node, DeviceId device, int copy, int nodes);

}  // namespace collsim
