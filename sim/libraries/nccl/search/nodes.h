// The nodes of a communicator, each with its plan, and the hops between their GPUs.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/libraries/nccl/search/hop.h"
#include "sim/libraries/nccl/search/node_plan.h"
#include "sim/libraries/nccl/search/survey.h"

namespace collsim::nccl {

class Nodes {
 public:
  /// Adds to the environment's warnings, and must not outlive it.
  Nodes(const ArcGraph& graph, std::span<const Rank> group, Environment& environment);

  int size() const { return static_cast<int>(survey_.nodes.size()); }
  const Survey& survey() const { return survey_; }
  /// One for each kind of node.
  std::span<const NodePlan> plans() const { return plans_; }
  const NodePlan& plan_of(int node) const { return plans_[survey_.nodes[node].kind]; }
  const NodeGraph& graph_of(int node) const { return survey_.kinds[survey_.nodes[node].kind]; }
  DeviceId nic_device(int node, int nic) const;

  Hop hop(Rank from, Rank to, DeviceId out_nic, DeviceId in_nic) const;
  Hop p2p_hop(Rank from, Rank to, int channel) const;

 private:
  struct Place {
    int node;
    int gpu;
  };

  void check_nics(const Topology& topology, std::vector<std::string>& warnings) const;
  Place place_of(Rank rank) const;
  DeviceId device_or_none(int node, int vertex) const;
  bool needs_network(Place from, Place to) const;
  int nic_at(Place place, DeviceId device) const;
  int gpu_on_rail_of(Place from, Place to) const;
  Hop local_hop(Place from, Place to) const;
  Hop network_hop(Place from, int relay, int out_nic, Place to, int in_nic) const;
  NetworkEnd end_at(Place place, int nic, bool gpu_direct) const;

  const Environment* environment_;
  Survey survey_;
  std::vector<NodePlan> plans_;
};

}  // namespace collsim::nccl
