#include "sim/engine/wires.h"

#include "sim/core/error.h"

namespace collsim {
namespace {

std::vector<Bandwidth> capacities_of(const Network& network) {
  std::vector<Bandwidth> capacities;
  for (const Arc& arc : network.arcs()) capacities.push_back(arc.capacity);
  const Topology& topology = network.topology();
  if (topology.cost.reduce_rate < Bandwidth::infinite()) {
    capacities.insert(capacities.end(), topology.rank_count, topology.cost.reduce_rate);
  }
  return capacities;
}

}  // namespace

Wires::Wires(const Network& network, const Schedule& schedule, Seed seed)
    : network_{network},
      schedule_{schedule},
      cost_{network.topology().cost},
      first_reducer_{static_cast<ResourceId>(network.arcs().size())},
      router_{network, schedule.ranks(), seed},
      clock_{capacities_of(network)} {
  if (network.topology().routing == Routing::adaptive) active_flows_.resize(network.arcs().size());
}

FlowId Wires::create_leg(const Connection& connection, Bytes size) {
  router_.find_path(connection, active_flows_, path_);
  return create_flow(path_, size);
}

FlowId Wires::create_tree(int part, std::int32_t send, int root, Bytes size) {
  if (!trees_) trees_.emplace(network_, schedule_);
  const SwitchTree& tree = trees_->of(part, send, root);
  if (!tree.obstacle.empty()) throw InputError{"the schedule needs switches that can sum, and " + tree.obstacle};
  return create_flow(tree.path, size);
}

FlowId Wires::create_flow(const Path& path, Bytes size) {
  uses_.clear();
  for (const auto [arc, fraction] : path.shares) {
    uses_.push_back({arc, fraction});
    if (!routes_are_fixed()) ++active_flows_[arc];
  }
  return clock_.create(uses_, cost_.alpha + path.latency, size);
}

FlowId Wires::create_reduction(Rank rank, Bytes size) {
  const Use reducer{first_reducer_ + rank};
  return clock_.create({&reducer, 1}, Duration{}, size);
}

void Wires::destroy(FlowId flow) {
  if (!routes_are_fixed()) {
    for (const Use& use : clock_.uses(flow)) {
      if (use.resource < first_reducer_) --active_flows_[use.resource];
    }
  }
  clock_.destroy(flow);
}

}  // namespace collsim
