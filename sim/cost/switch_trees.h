// The links that a multicast, or a sum in the switches, uses.
#pragma once

#include <array>
#include <map>
#include <string>

#include "sim/routing/router.h"
#include "sim/schedule/schedule.h"

namespace collsim {

struct SwitchTree {
  Path path;             ///< Each arc of the tree once, and the latency of its longest branch.
  std::string obstacle;  ///< Why the switches can't do it; empty if they can.
};

/// A tree is made of the `destination` routes to its root, which come together and stay together, under any routing.
class SwitchTrees {
 public:
  SwitchTrees(const Network& network, const Schedule& schedule);

  /// The root is the member that sends a multicast, or that receives a sum. The peers must not depend on the round.
  const SwitchTree& of(int part, std::int32_t send, int root);

 private:
  SwitchTree grow(Rank root, std::span<const Rank> ends);
  std::string name_of(DeviceId device) const { return network_.topology().devices[device].name; }

  const Network& network_;
  const Schedule& schedule_;
  Router router_;
  std::map<std::array<int, 3>, SwitchTree> trees_;
};

/// Why the network's switches can't do what the schedule asks of them; empty if they can.
std::string switch_obstacle(const Network& network, const Schedule& schedule);

}  // namespace collsim
