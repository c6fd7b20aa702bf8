#include "sim/analysis/faults/failure.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "sim/topology/size_limits.h"

namespace collsim {
namespace {

double share_left(const Failure& failure) { return (failure.cables - 1.0) / failure.cables; }

}  // namespace

std::vector<Failure> single_failures(const Topology& topology, LinkLoss loss) {
  std::vector<Failure> of_devices(topology.devices.size());
  std::vector<Failure> of_links;
  std::map<std::pair<DeviceId, DeviceId>, std::size_t> places;
  for (LinkId id = 0; id < std::ssize(topology.links); ++id) {
    const Link& link = topology.links[id];
    if (link.cut) continue;
    const auto [place, is_new] = places.try_emplace(std::minmax(link.a, link.b), of_links.size());
    if (is_new) of_links.push_back({link.a, link.b});
    for (Failure* failure : {&of_links[place->second], &of_devices[link.a], &of_devices[link.b]}) {
      failure->links.push_back(id);
      failure->cables += link.count;
    }
  }
  if (of_links.empty()) return {};

  std::vector<Failure> failures;
  for (DeviceId id = topology.rank_count; id < std::ssize(topology.devices); ++id) {
    const Device& device = topology.devices[id];
    if (!device.cut && device.kind != DeviceKind::cpu) failures.emplace_back(std::move(of_devices[id])).device = id;
  }
  for (Failure& failure : of_links) {
    failure.spares_cables = loss == LinkLoss::one_cable && failure.cables > 1;
    failures.push_back(std::move(failure));
  }
  return failures;
}

Topology after(const Failure& failure, Topology topology) {
  if (!failure.other_end) topology.devices[failure.device].cut = true;
  for (const LinkId id : failure.links) {
    Link& link = topology.links[id];
    if (failure.spares_cables) {
      link.health = std::max(link.health * share_left(failure), least_health);
    } else {
      link.cut = true;
    }
  }
  return topology;
}

std::string name_of(const Failure& failure, const Topology& topology) {
  const std::string& name = topology.devices[failure.device].name;
  return failure.other_end ? name + ':' + topology.devices[*failure.other_end].name : name;
}

std::string option_for(const Failure& failure, const Topology& topology) {
  const std::string name = name_of(failure, topology);
  return failure.spares_cables ? fmt::format("--degrade {}={}", name, share_left(failure)) : "--cut " + name;
}

}  // namespace collsim
