// Small topologies for the tests of every layer, built without a file.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "sim/core/ids.h"
#include "sim/core/random.h"
#include "sim/core/units.h"
#include "sim/topology/topology.h"

namespace collsim {

inline DeviceId add_device(Topology& topology, std::string name, DeviceKind kind = DeviceKind::network_switch,
                           std::optional<int> node = std::nullopt) {
  topology.devices.push_back({.name = std::move(name), .kind = kind, .node = node});
  return static_cast<DeviceId>(topology.devices.size()) - 1;
}

/// The reference lasts until the next link is added.
inline Link& add_link(Topology& topology, DeviceId a, DeviceId b, Bandwidth bandwidth, Duration latency = {}) {
  return topology.links.emplace_back(Link{.a = a, .b = b, .bandwidth = bandwidth, .latency = latency});
}

/// Ranks named by their numbers, and nothing else.
inline Topology unlinked_ranks(int ranks, std::string name = "graph") {
  Topology topology{.name = std::move(name), .rank_count = ranks};
  for (Rank rank = 0; rank < ranks; ++rank) add_device(topology, std::to_string(rank), DeviceKind::rank);
  return topology;
}

/// Every rank on one switch, `hub`.
inline Topology star(int ranks, Bandwidth bandwidth, Duration latency) {
  Topology topology = unlinked_ranks(ranks, "star");
  const DeviceId hub = add_device(topology, "hub");
  for (Rank rank = 0; rank < ranks; ++rank) add_link(topology, rank, hub, bandwidth, latency);
  return topology;
}

/// A link between every two ranks: 0-1 first, then 0-2, and so on.
inline Topology full_mesh(int ranks, Bandwidth bandwidth, Duration latency) {
  Topology topology = unlinked_ranks(ranks, "mesh");
  for (Rank a = 0; a < ranks; ++a) {
    for (Rank b = a + 1; b < ranks; ++b) add_link(topology, a, b, bandwidth, latency);
  }
  return topology;
}

/// Rank r hangs on leaf r / `ranks_per_leaf`, and each leaf has one link to each spine. The devices are the ranks,
/// then `leaf0`, `leaf1`, ..., then `spine0`, `spine1`, ...
inline Topology two_level_fat_tree(int leaves, int ranks_per_leaf, int spines, Bandwidth bandwidth, Duration latency) {
  Topology topology = unlinked_ranks(leaves * ranks_per_leaf, "fat-tree");
  const DeviceId first_leaf = topology.rank_count;
  const DeviceId first_spine = first_leaf + leaves;
  for (int leaf = 0; leaf < leaves; ++leaf) add_device(topology, "leaf" + std::to_string(leaf));
  for (int spine = 0; spine < spines; ++spine) add_device(topology, "spine" + std::to_string(spine));
  for (Rank rank = 0; rank < topology.rank_count; ++rank)
    add_link(topology, rank, first_leaf + rank / ranks_per_leaf, bandwidth, latency);
  for (int leaf = 0; leaf < leaves; ++leaf) {
    for (int spine = 0; spine < spines; ++spine)
      add_link(topology, first_leaf + leaf, first_spine + spine, bandwidth, latency);
  }
  return topology;
}

/// Ranks and up to as many switches, joined by a random tree and some more links, of mixed bandwidths and latencies.
/// Some ranks may reach each other only through other ranks.
inline Topology random_connected_graph(Random& random, int ranks) {
  Topology topology = unlinked_ranks(ranks, "random");
  const int devices = ranks + random.between(0, ranks);
  for (DeviceId device = ranks; device < devices; ++device) add_device(topology, "switch" + std::to_string(device));

  const auto join = [&](DeviceId a, DeviceId b) {
    const Bandwidth bandwidth = 25_GBps * (1 << random.between(0, 2));
    add_link(topology, a, b, bandwidth, 1_us * random.between(1, 3));
  };
  for (DeviceId device = 0; device + 1 < devices; ++device) join(device, random.between(device + 1, devices - 1));
  for (int extra = random.between(0, devices); extra > 0; --extra) {
    const DeviceId a = random.between(0, devices - 1);
    const DeviceId b = random.between(0, devices - 1);
    if (a != b) join(a, b);
  }
  return topology;
}

/// Cuts every link between two devices.
inline void cut_between(Topology& topology, DeviceId a, DeviceId b) {
  for (Link& link : topology.links) {
    if ((link.a == a && link.b == b) || (link.a == b && link.b == a)) link.cut = true;
  }
}

}  // namespace collsim
