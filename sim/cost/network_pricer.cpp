#include "sim/cost/network_pricer.h"

#include <algorithm>

#include "sim/core/error.h"

namespace collsim {

NetworkPricer::NetworkPricer(const Network& network, const Schedule& schedule, Seed seed,
                             std::optional<Routing> routing)
    : network_{network},
      schedule_{schedule},
      cost_{network.topology().cost},
      router_{network, schedule.groups(), seed, routing},
      relays_where_cut_{schedule.relays_where_cut} {
  const Topology& topology = network.topology();
  for (const Arc& arc : network.arcs()) capacities_.push_back(arc.capacity);
  for (Rank rank = 0; cost_.reduce_rate < Bandwidth::infinite() && rank < topology.rank_count; ++rank)
    capacities_.push_back(cost_.reduce_rate * speed_of(rank));
  if (routing.value_or(topology.routing) == Routing::adaptive) active_flows_.resize(network.arcs().size());
  if (std::ranges::any_of(schedule.parts, [](const Part& part) { return part.carrier != nullptr; }))
    add_carriers_resources();
}

void NetworkPricer::add_carriers_resources() {
  first_device_limit_ = static_cast<ResourceId>(capacities_.size());
  ResourceId count = first_device_limit_ + network_.device_count();
  for (const Part& part : schedule_.parts) {
    first_workers_.push_back(count);
    if (part.carrier) count += part.carrier->workers() * part.program->members;
  }
  capacities_.resize(count, worker_capacity);
}

const Leg* NetworkPricer::leg(const Journey& journey, Waypoint from) {
  const Part& part = schedule_.parts[journey.part];
  if (part.carrier) return carried(journey, from);
  const Program::Send& send = part.program->sends[journey.send];
  if (send.in_switches) {
    leg_.not_before = all_joined(journey, part.channel.ranks[journey.sender], part.channel.ranks[journey.sender]);
    return along(tree_of(journey), at_end, true);
  }

  const bool reduces = send.action == Action::reduce && cost_.reduce_rate < Bandwidth::infinite();
  const Rank rank = from == at_start ? part.channel.ranks[journey.sender] : from;
  if (rank != part.channel.ranks[journey.receiver]) return hop(journey, rank, reduces);
  return reduces ? reduction(rank) : nullptr;
}

Connection NetworkPricer::connection_of(const Journey& journey, Rank from, Rank to) const {
  const Channel& channel = schedule_.parts[journey.part].channel;
  Connection connection{.from = from, .to = to, .channel = journey.part};
  if (!channel.nics.empty()) {
    if (from == channel.ranks[journey.sender]) connection.out_nic = channel.nics[journey.sender].out;
    if (to == channel.ranks[journey.receiver]) connection.in_nic = channel.nics[journey.receiver].in;
  }
  return connection;
}

const Path& NetworkPricer::tree_of(const Journey& journey) {
  if (!trees_) trees_.emplace(network_, schedule_);
  const SwitchTree& tree = trees_->of(journey.part, journey.send, journey.sender);
  if (!tree.obstacle.empty()) throw InputError{"the schedule needs switches that can sum, and " + tree.obstacle};
  return tree.path;
}

void NetworkPricer::add_use(Use use) {
  leg_.uses.push_back(use);
  if (use.resource < std::ssize(active_flows_)) ++active_flows_[use.resource];
}

Duration NetworkPricer::all_joined(const Journey& journey, Rank from, Rank to) const {
  const Topology& topology = network_.topology();
  if (topology.stragglers.empty()) return {};
  Duration time = std::max(topology.straggler(from).joins, topology.straggler(to).joins);
  const auto wait_for = [&](std::int64_t member) {
    time = std::max(time, topology.straggler(schedule_.parts[journey.part].channel.ranks[member]).joins);
  };
  wait_for(journey.receiver);
  const Program::Send& send = schedule_.parts[journey.part].program->sends[journey.send];
  if (send.in_switches)
    for_each_peer(send.branches(), journey.sender, 0, [&](const Bindings& end) { wait_for(end.peer); });
  return time;
}

double NetworkPricer::speed_of(DeviceId device) const { return network_.topology().straggler(device).speed; }

const Leg* NetworkPricer::hop(const Journey& journey, Rank from, bool reduces) {
  const Channel& channel = schedule_.parts[journey.part].channel;
  const Rank receiver = channel.ranks[journey.receiver];
  const Rank to = router_.next_stop(from, receiver);
  router_.find_path(connection_of(journey, from, to), active_flows_, path_);
  leg_.not_before = all_joined(journey, from, to);
  return along(path_, to == receiver && !reduces ? at_end : to, from == channel.ranks[journey.sender]);
}

const Leg* NetworkPricer::along(const Path& path, Waypoint next, bool holds_lane) {
  leg_.uses.clear();
  for (const auto [arc, fraction] : path.shares) add_use({arc, fraction});
  leg_.latency = cost_.alpha + path.latency;
  leg_.next = next;
  leg_.holds_lane = holds_lane;
  leg_.is_reduction = false;
  return &leg_;
}

const Leg* NetworkPricer::reduction(Rank rank) {
  leg_.uses.assign(1, {static_cast<ResourceId>(network_.arcs().size()) + rank});
  leg_.latency = leg_.not_before = {};
  leg_.next = at_end;
  leg_.holds_lane = false;
  leg_.is_reduction = true;
  return &leg_;
}

const Leg* NetworkPricer::carried(const Journey& journey, Waypoint from) {
  const Part& part = schedule_.parts[journey.part];
  const Rank receiver = part.channel.ranks[journey.receiver];
  const Rank rank = from == at_start ? part.channel.ranks[journey.sender] : from / Carrier::most_stages;
  const int number = from == at_start ? 0 : from % Carrier::most_stages;
  const Rank to = find_stages(journey, rank);
  if (stages_.empty()) return nullptr;

  // A fault may have left a transfer on a way with fewer stages.
  const Stage& stage = stages_[std::min<std::size_t>(number, stages_.size() - 1)];
  leg_.not_before = all_joined(journey, rank, to);
  leg_.uses.clear();
  leg_.latency = stage.latency;
  if (stage.is_routed || !stage.segments.empty()) add_links(journey, stage, connection_of(journey, rank, to));
  if (const std::optional<DeviceLimit>& limit = stage.limit)
    add_use({first_device_limit_ + limit->device, worker_capacity / limit->rate / speed_of(limit->device)});
  if (const std::optional<Worker>& worker = stage.worker) {
    add_use({first_workers_[journey.part] + worker->number * part.program->members + worker->member,
             worker_capacity / worker->rate / speed_of(part.channel.ranks[worker->member])});
  }
  if (number + 1 < std::ssize(stages_)) {
    leg_.next = rank * Carrier::most_stages + number + 1;
  } else {
    leg_.next = to == receiver ? at_end : to * Carrier::most_stages;
  }
  leg_.holds_lane = from == at_start;
  leg_.is_reduction = false;
  return &leg_;
}

Rank NetworkPricer::find_stages(const Journey& journey, Rank from) {
  const Part& part = schedule_.parts[journey.part];
  const Rank receiver = part.channel.ranks[journey.receiver];
  const auto stages_to = [&](Rank to) {
    stages_.clear();
    part.carrier->add_stages({part, part.program->sends[journey.send], journey.sender, journey.receiver, from, to},
                             stages_);
    return to;
  };
  if (from == receiver) return stages_to(receiver);
  if (!part.carrier->relays(from, receiver)) {
    stages_to(receiver);
    if (!relays_where_cut_ || !is_cut(connection_of(journey, from, receiver))) return receiver;
  }
  return stages_to(router_.next_stop(from, receiver));
}

bool NetworkPricer::is_cut(const Connection& connection) {
  const auto has_no_way = [&](const Stage& stage) {
    const std::span<const Segment> segments{stage.segments.data(), stage.segments.size()};
    return stage.is_routed ||
           (!segments.empty() && !router_.find_path_along(segments, connection, active_flows_, path_));
  };
  return !router_.has_path(connection.from, connection.to) && std::ranges::any_of(stages_, has_no_way);
}

void NetworkPricer::add_links(const Journey& journey, const Stage& stage, Connection connection) {
  const Part& part = schedule_.parts[journey.part];
  const Topology& topology = network_.topology();
  const bool in_switches = part.program->sends[journey.send].in_switches;
  const int connections = topology.routing == Routing::ecmp ? stage.connections : 1;
  connection.keeps_to_one_path = stage.keeps_to_one_path;
  Duration latency;
  for (int index = 0; index < connections; ++index, connection.channel += static_cast<int>(schedule_.parts.size())) {
    // A way that has been cut leaves the choice to the router.
    if (!in_switches && (stage.is_routed || !router_.find_path_along({stage.segments.data(), stage.segments.size()},
                                                                     connection, active_flows_, path_))) {
      if (!router_.has_path(connection.from, connection.to)) {
        throw InputError{"the library finds no way from " + topology.devices[connection.from].name + " to " +
                         topology.devices[connection.to].name + "; --library ideal relays through other ranks"};
      }
      router_.find_path(connection, active_flows_, path_);
    }
    const Path& path = in_switches ? tree_of(journey) : path_;
    latency = std::max(latency, path.latency);
    for (const auto [arc, fraction] : path.shares) {
      const LinkKind kind = topology.links[network_.links_of(arc).front()].kind;
      const double weight = fraction * stage.wire_bytes / part.carrier->efficiency(kind, in_switches) / connections;
      const auto earlier = index == 0 ? leg_.uses.end() : std::ranges::find(leg_.uses, arc, &Use::resource);
      if (earlier == leg_.uses.end()) {
        add_use({arc, weight});
      } else {
        earlier->weight += weight;
      }
    }
  }
  leg_.latency += latency;
}

void NetworkPricer::give_back(std::span<const Use> uses) {
  for (const Use& use : uses) {
    if (use.resource < std::ssize(active_flows_)) --active_flows_[use.resource];
  }
}

}  // namespace collsim
