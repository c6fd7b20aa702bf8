// Makes a topology of a fabric's sketch.
#pragma once

#include <array>
#include <string_view>

#include "sim/formats/topologies/fabric/sketch.h"
#include "sim/formats/topologies/import.h"
#include "sim/formats/topologies/node/machine.h"

namespace collsim::importing {

/// The settings that belong to the fabric. Any other goes to its node.
inline constexpr auto fabric_keys =
    std::to_array<std::string_view>({"node", "hosts", "nic_speed", "nic_latency", "spine_speed", "spine_latency",
                                     "oversubscription", "fabric", "sharp"});

/// `machine` stands at each host; if it is null, a single rank does.
Topology cluster_of(const FabricSketch& fabric, Machine* machine, Import& import);

}  // namespace collsim::importing
