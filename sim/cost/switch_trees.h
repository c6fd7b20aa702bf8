// The links that a multicast, or a sum in the switches, uses.
#pragma once

#include <array>
#include <forward_list>
#include <string>
#include <vector>

#include "sim/routing/router.h"
#include "sim/schedule/per_root.h"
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
  /// Sends and channels with the same ends share their trees.
  struct Known {
    std::vector<Rank> ends;
    std::array<SwitchTree, 2> trees;  ///< For each `Action`.
  };

  const SwitchTree& find(int part, std::int32_t send, int root);
  SwitchTree grow(Rank root, std::span<const Rank> ends);
  std::string name_of(DeviceId device) const { return network_.topology().devices[device].name; }

  const Network& network_;
  const Schedule& schedule_;
  Router router_;
  std::vector<std::forward_list<Known>> known_;  // For each rank, those whose root it is.
  std::vector<Rank> ends_;
  PerRoot<const SwitchTree*> found_;
};

/// Why the network's switches can't do what the schedule asks of them; empty if they can.
std::string switch_obstacle(const Network& network, const Schedule& schedule);

}  // namespace collsim
