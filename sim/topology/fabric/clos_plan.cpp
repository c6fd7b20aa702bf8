#include "sim/topology/fabric/clos_plan.h"

#include <cstdint>
#include <string>

#include <fmt/core.h>

#include "sim/topology/fabric/addresses.h"

namespace collsim {
namespace {

/// The switches of one tier, numbered pod by pod.
struct Level {
  int pods = 1;
  std::int64_t switches_per_pod = 1;

  std::int64_t switches() const { return pods * switches_per_pod; }
  Level under(const ClosTier& tier) const {
    return {divide_up(pods, tier.pods_joined), switches_per_pod * tier.parents};
  }
};

/// The leaves are tier 1.
std::string name_of_tier(int number) {
  if (number == 2) return "spine";
  if (number == 3) return "core";
  return fmt::format("tier{}-", number);
}

int leaf_of(const Clos& clos, int port) {
  if (!clos.rails) return port / clos.ports_per_leaf;
  const int rails = clos.hosts.ports_per_node;
  const int unit = port / rails / clos.ports_per_leaf;
  return unit * rails + port % rails;
}

void link_upward(Topology& topology, const ClosTier& tier, const Level& level, DeviceId first, DeviceId first_parent) {
  for (int child = 0; child < level.switches(); ++child) {
    const std::int64_t pod_above = child / level.switches_per_pod / tier.pods_joined;
    const std::int64_t place = child % level.switches_per_pod;
    const auto parents =
        static_cast<DeviceId>(first_parent + (pod_above * level.switches_per_pod + place) * tier.parents);
    for (int parent = 0; parent < tier.parents; ++parent) {
      topology.links.push_back(tier.cable.between(first + child, parents + parent, tier.cables));
    }
  }
}

void build(const Clos& clos, Topology& topology, std::span<const DeviceId> ports) {
  Level level{clos.leaves()};
  DeviceId first = add_switches(topology, clos.leaf_name, level.switches(), clos.reduces);
  for (int port = 0; port < std::ssize(ports); ++port) {
    topology.links.push_back(clos.host_cable.between(ports[port], first + leaf_of(clos, port)));
  }
  const std::size_t first_uplink = topology.links.size();
  int number = 1;
  for (const ClosTier& tier : clos.tiers) {
    const Level above = level.under(tier);
    const DeviceId first_parent = add_switches(topology, name_of_tier(++number), above.switches(), clos.reduces);
    link_upward(topology, tier, level, first, first_parent);
    if (&tier == &clos.tiers.front()) order_uplinks(clos, std::span{topology.links}.subspan(first_uplink));
    level = above;
    first = first_parent;
  }
  topology.addresses = addresses_of(clos);
}

}  // namespace

FabricPlan plan_clos(const Clos& clos) {
  Level level{clos.leaves()};
  PartCount parts{level.switches(), clos.hosts.ports()};
  for (const ClosTier& tier : clos.tiers) {
    parts.links += level.switches() * tier.parents;
    level = level.under(tier);
    parts.devices += level.switches();
  }
  return {parts, [clos](Topology& topology, std::span<const DeviceId> ports) { build(clos, topology, ports); }};
}

}  // namespace collsim
