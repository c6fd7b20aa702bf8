#include "sim/algorithms/planning/ports.h"

#include <algorithm>
#include <utility>

#include "sim/routing/groups.h"

namespace collsim {

PortFinder::PortFinder(const Network& network, std::span<const Rank> group)
    : network_{network}, in_group_{devices_open_to(network, group)}, is_queued_(network.device_count()) {}

/// Searches the NIC's node. Fills `nearest`, and returns the device that the last of them hangs on.
template <typename Wanted>
PortFinder::Stop PortFinder::find_nearest(DeviceId nic, const Wanted& wanted, std::vector<Rank>& nearest) {
  const auto is_cpu = [&](DeviceId device) { return network_.topology().devices[device].kind == DeviceKind::cpu; };
  nearest.clear();
  queue_.assign(1, {.device = nic});
  is_queued_[nic] = true;
  Stop found;
  for (std::size_t next = 0; next < queue_.size() && (nearest.empty() || queue_[next].hops == found.hops); ++next) {
    const Stop stop = queue_[next];
    for (const Exit& exit : network_.to_ranks(stop.device)) {
      if (!exit.is_in(Scope::host) || !wanted(exit.to)) continue;
      nearest.push_back(exit.to);
      found = stop;
    }
    for (const Exit& exit : network_.to_forwarders(stop.device)) {
      if (!exit.is_in(Scope::host) || is_queued_[exit.to]) continue;
      is_queued_[exit.to] = true;
      queue_.push_back({exit.to, stop.hops + 1, stop.is_across_sockets || (is_cpu(stop.device) && is_cpu(exit.to))});
    }
  }
  for (const Stop& stop : queue_) is_queued_[stop.device] = false;
  return found;
}

Bandwidth PortFinder::capacity_of(DeviceId door) const {
  Bandwidth outward;
  Bandwidth inward = network_.is_rank(door) ? Bandwidth::infinite() : Bandwidth{};
  for (const std::span<const Exit> exits : {network_.to_forwarders(door), network_.to_ranks(door)}) {
    for (const Exit& exit : exits) {
      Bandwidth& side = exit.is_in(Scope::fabric) ? outward : inward;
      side = std::max(side, network_.arcs()[exit.arc].capacity);
    }
  }
  return std::min(outward, inward);
}

std::vector<Port> PortFinder::ports_among(std::span<const DeviceId> doors) {
  const auto in_group = [&](Rank rank) { return static_cast<bool>(in_group_[rank]); };
  std::vector<Port> ports;
  std::vector<Port> across_sockets;
  for (int rail = 0; rail < std::ssize(doors); ++rail) {
    const DeviceId door = doors[rail];
    Port port{.rail = rail, .capacity = capacity_of(door)};
    if (port.capacity == Bandwidth{}) continue;
    if (network_.is_rank(door)) {
      port.near = {door};
      if (in_group(door)) ports.push_back(std::move(port));
      continue;
    }

    Stop stop = find_nearest(
        door, [](Rank /*rank*/) { return true; }, port.near);
    if (port.near.empty()) continue;
    port.is_borrowed = !in_group(port.near[rail % port.near.size()]);
    if (!std::ranges::all_of(port.near, in_group)) stop = find_nearest(door, in_group, port.near);
    port.nic = door;
    port.hops = stop.hops + 1;
    if (!port.near.empty()) (stop.is_across_sockets ? across_sockets : ports).push_back(std::move(port));
  }
  if (ports.empty()) return across_sockets;
  return ports;
}

std::optional<Rank> PortFinder::nearest_other(DeviceId nic, Rank taken) {
  std::vector<Rank> nearest;
  find_nearest(
      nic, [&](Rank rank) { return in_group_[rank] && rank != taken; }, nearest);
  return nearest.empty() ? std::nullopt : std::optional{nearest.front()};
}

}  // namespace collsim
