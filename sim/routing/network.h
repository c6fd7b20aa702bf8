// A topology as traffic sees it: directed arcs, with cut links gone and each striped group merged into one switch.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/core/ids.h"
#include "sim/core/units.h"
#include "sim/topology/topology.h"

namespace collsim {

using ArcId = std::int32_t;

/// One direction of a link, or of all the links between a device and a striped group, whose first switch stands for it.
struct Arc {
  DeviceId from = 0;
  DeviceId to = 0;
  Bandwidth nominal;   ///< What routes are chosen by.
  Bandwidth capacity;  ///< What flows share.
  Duration latency;
};

/// Threads may share a network. The topology must outlive it.
class Network {
 public:
  explicit Network(const Topology& topology);

  const Topology& topology() const { return *topology_; }
  std::span<const Arc> arcs() const { return arcs_; }

 private:
  const Topology* topology_;
  std::vector<Arc> arcs_;
};

}  // namespace collsim
