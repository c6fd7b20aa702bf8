#include "sim/cost/network_pricer.h"

#include "sim/core/error.h"

namespace collsim {

NetworkPricer::NetworkPricer(const Network& network, const Schedule& schedule, Seed seed,
                             std::optional<Routing> routing)
    : network_{network},
      schedule_{schedule},
      cost_{network.topology().cost},
      router_{network, schedule.ranks(), seed, routing} {
  const Topology& topology = network.topology();
  for (const Arc& arc : network.arcs()) capacities_.push_back(arc.capacity);
  if (cost_.reduce_rate < Bandwidth::infinite())
    capacities_.insert(capacities_.end(), topology.rank_count, cost_.reduce_rate);
  if (routing.value_or(topology.routing) == Routing::adaptive) active_flows_.resize(network.arcs().size());
}

const Leg* NetworkPricer::leg(const Journey& journey, Waypoint from) {
  const Part& part = schedule_.parts[journey.part];
  const Program::Send& send = part.program->sends[journey.send];
  if (send.in_switches) return tree(journey);

  const bool reduces = send.action == Action::reduce && cost_.reduce_rate < Bandwidth::infinite();
  const Rank rank = from == at_start ? part.channel.ranks[journey.sender] : from;
  if (rank != part.channel.ranks[journey.receiver]) return hop(journey, rank, reduces);
  return reduces ? reduction(rank) : nullptr;
}

/// To the receiver, or to the next relay.
const Leg* NetworkPricer::hop(const Journey& journey, Rank from, bool reduces) {
  const Channel& channel = schedule_.parts[journey.part].channel;
  const Rank receiver = channel.ranks[journey.receiver];
  Connection connection{.from = from, .to = router_.next_stop(from, receiver), .channel = journey.part};
  const bool is_first = from == channel.ranks[journey.sender];
  const bool is_last = connection.to == receiver;
  if (!channel.nics.empty()) {
    if (is_first) connection.out_nic = channel.nics[journey.sender].out;
    if (is_last) connection.in_nic = channel.nics[journey.receiver].in;
  }
  router_.find_path(connection, active_flows_, path_);
  return along(path_, is_last && !reduces ? at_end : connection.to, is_first);
}

const Leg* NetworkPricer::tree(const Journey& journey) {
  if (!trees_) trees_.emplace(network_, schedule_);
  const SwitchTree& tree = trees_->of(journey.part, journey.send, journey.sender);
  if (!tree.obstacle.empty()) throw InputError{"the schedule needs switches that can sum, and " + tree.obstacle};
  return along(tree.path, at_end, true);
}

const Leg* NetworkPricer::along(const Path& path, Waypoint next, bool holds_lane) {
  leg_.uses.clear();
  for (const auto [arc, fraction] : path.shares) {
    leg_.uses.push_back({arc, fraction});
    if (adapts()) ++active_flows_[arc];
  }
  leg_.latency = cost_.alpha + path.latency;
  leg_.next = next;
  leg_.holds_lane = holds_lane;
  leg_.is_reduction = false;
  return &leg_;
}

const Leg* NetworkPricer::reduction(Rank rank) {
  leg_.uses.assign(1, {static_cast<ResourceId>(network_.arcs().size()) + rank});
  leg_.latency = {};
  leg_.next = at_end;
  leg_.holds_lane = false;
  leg_.is_reduction = true;
  return &leg_;
}

void NetworkPricer::give_back(std::span<const Use> uses) {
  for (const Use& use : uses) {
    if (use.resource < std::ssize(active_flows_)) --active_flows_[use.resource];
  }
}

}  // namespace collsim
