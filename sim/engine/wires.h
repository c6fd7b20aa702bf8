// Turns "this rank sends that much to that one" into flows over arcs and reducers, at the machine's α, β and γ.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/cost/legs.h"
#include "sim/cost/switch_trees.h"
#include "sim/engine/flow_clock.h"
#include "sim/routing/router.h"

namespace collsim {

/// The resources are the network's arcs, then one reducer for each rank.
class Wires {
 public:
  Wires(const Network& network, const Schedule& schedule, Seed seed);

  FlowClock& clock() { return clock_; }
  Connection next_leg(const Journey& journey, Rank stop) {
    return collsim::next_leg(router_, schedule_, journey, stop);
  }
  bool reducing_is_free() const { return cost_.reduce_rate == Bandwidth::infinite(); }
  /// Whether a flow between two ranks can be launched again and again.
  bool routes_are_fixed() const { return active_flows_.empty(); }

  FlowId create_leg(const Connection& connection, Bytes size);
  /// A multicast from `root`, or a sum that the switches make for it.
  FlowId create_tree(int part, std::int32_t send, int root, Bytes size);
  FlowId create_reduction(Rank rank, Bytes size);
  void destroy(FlowId flow);

 private:
  FlowId create_flow(const Path& path, Bytes size);

  const Network& network_;
  const Schedule& schedule_;
  MachineCost cost_;
  ResourceId first_reducer_;
  Router router_;
  std::optional<SwitchTrees> trees_;
  FlowClock clock_;
  std::vector<std::int32_t> active_flows_;  // For each arc; kept only under adaptive routing.
  Path path_;
  std::vector<Use> uses_;
};

}  // namespace collsim
