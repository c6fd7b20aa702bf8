#include <algorithm>

#include <fmt/core.h>

#include "tests/support/matchers.h"
#include "tests/topology/inspect.h"

namespace collsim {
namespace {

using testing::ElementsAre;

/// Nodes whose every GPU has a NIC of its own, and no other link.
Topology cluster(int nodes, int gpus, std::string_view fabric) {
  return from_yaml(fmt::format(R"(nodes: {0}
node: {{gpus: {1}, nics: {1}, links: [{{spread: nic, over: gpu, bandwidth: 1GB/s, latency: 0}}]}}
fabric: {{bandwidth: 1GB/s, latency: 0, {2}}})",
                               nodes, gpus, fabric));
}

Topology bare(int ranks, std::string_view fabric) {
  return from_yaml(fmt::format("ranks: {}\nfabric: {{bandwidth: 1GB/s, latency: 1us, {}}}", ranks, fabric));
}

struct Hop {
  DeviceId to = 0;
  int direction = 0;  ///< Twice the link's id, plus one if it is crossed backwards.
};
using Hops = std::vector<std::vector<Hop>>;

/// For each device, its hops one step nearer to `destination`, in the order listed.
Hops hops_toward(Rank destination, int ranks, const Hops& all) {
  const auto forwards = [&](DeviceId device) { return device >= ranks || device == destination; };
  Hops nearer(all.size());
  std::vector<int> distance(all.size(), -1);
  std::vector<DeviceId> queue{destination};
  distance[destination] = 0;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const DeviceId at = queue[next];
    for (const Hop& hop : all[at]) {
      if (distance[hop.to] < 0 && forwards(at)) {
        distance[hop.to] = distance[at] + 1;
        queue.push_back(hop.to);
      }
      if (distance[hop.to] == distance[at] - 1 && forwards(hop.to)) nearer[at].push_back(hop);
    }
  }
  return nearer;
}

/// The most flows on one cable when every rank sends to every rank of the other nodes, routed by destination.
double most_flows_on_a_cable(const Topology& topology) {
  Hops all(topology.devices.size());
  for (LinkId id = 0; id < std::ssize(topology.links); ++id) {
    all[topology.links[id].a].push_back({topology.links[id].b, 2 * id});
    all[topology.links[id].b].push_back({topology.links[id].a, 2 * id + 1});
  }
  std::vector<int> flows(2 * topology.links.size());
  double most = 0;
  for (Rank to = 0; to < topology.rank_count; ++to) {
    const Hops nearer = hops_toward(to, topology.rank_count, all);
    for (Rank from = 0; from < topology.rank_count; ++from) {
      if (topology.devices[from].node == topology.devices[to].node) continue;
      std::size_t address = topology.addresses.empty() ? to : topology.addresses[to];
      for (DeviceId at = from; at != to;) {
        const Hop hop = nearer[at][address % nearer[at].size()];
        address /= nearer[at].size();
        const int cables = topology.links[hop.direction / 2].count;
        most = std::max(most, 1.0 * ++flows[hop.direction] / cables);
        at = hop.to;
      }
    }
  }
  return most;
}

int most_ports_used(const Topology& topology) {
  std::vector<int> ports(topology.devices.size());
  for (const Link& link : topology.links) {
    ports[link.a] += link.count;
    ports[link.b] += link.count;
  }
  return std::ranges::max(ports);
}

TEST(Fabric, OfOneToOneLoadsNoCableMoreThanANicAndKeepsToItsRadix) {
  for (const std::string_view shape : {"fat-tree", "rail-optimised"}) {
    for (const auto& [gpus, radix] : {std::pair{1, 4}, {2, 6}, {3, 8}, {4, 4}, {4, 10}, {8, 6}}) {
      for (const int nodes : {2, 3, 5, 7, 12, 14}) {
        const Topology topology = cluster(nodes, gpus, fmt::format("shape: {}, radix: {}", shape, radix));
        SCOPED_TRACE(fmt::format("{}: {} nodes of {}, radix {}", shape, nodes, gpus, radix));
        EXPECT_EQ(most_flows_on_a_cable(topology), (nodes - 1) * gpus);
        EXPECT_LE(most_ports_used(topology), radix);
      }
    }
  }
}

TEST(Fabric, LoadsAllItsNicsAlikeWhenAGpuHasSeveral) {
  for (const int nodes : {3, 8, 13, 17}) {
    const Topology topology = from_yaml(fmt::format(R"(nodes: {}
node: {{gpus: 4, nics: 8, links: [{{spread: nic, over: gpu, bandwidth: 1GB/s, latency: 0}}]}}
fabric: {{shape: rail-optimised, radix: 16, bandwidth: 1GB/s, latency: 0}})",
                                                    nodes));
    EXPECT_EQ(most_flows_on_a_cable(topology), (nodes - 1) * 4 * 4 / 8) << nodes;
  }
}

// Al-Fares, Loukissas and Vahdat (2008): k^3/4 hosts on k^2/2 edge, k^2/2 aggregation and k^2/4 core switches.
TEST(FatTree, OfThreeFullTiersIsTheTextbookOne) {
  for (const int k : {4, 6, 8}) {
    const Topology topology = bare(k * k * k / 4, fmt::format("shape: fat-tree, radix: {}", k));
    EXPECT_EQ(count_named(topology, "leaf"), k * k / 2);
    EXPECT_EQ(count_named(topology, "spine"), k * k / 2);
    EXPECT_EQ(count_named(topology, "core"), k * k / 4);
    EXPECT_EQ(topology.links.size(), 3 * k * k * k / 4);
  }
}

TEST(FatTree, IsOneSwitchWhileThatHasThePorts) {
  EXPECT_EQ(bare(8, "shape: fat-tree, radix: 8").devices.size(), 8 + 1);
  EXPECT_EQ(count_named(bare(9, "shape: fat-tree, radix: 8"), "leaf"), 3);
}

TEST(FatTree, GivesEachTierItsCableAndHigherOnesTheLast) {
  const Topology topology = bare(32, "shape: fat-tree, radix: 4, uplinks: [{bandwidth: 2GB/s}, {latency: 3us}]");
  EXPECT_EQ(link_between(topology, "0", "leaf0").bandwidth, 1_GBps);
  EXPECT_EQ(link_between(topology, "leaf0", "spine0").bandwidth, 2_GBps);
  EXPECT_EQ(link_between(topology, "leaf0", "spine0").latency, 1_us);
  EXPECT_EQ(link_between(topology, "core0", "tier4-0").bandwidth, 2_GBps);
  EXPECT_EQ(link_between(topology, "core0", "tier4-0").latency, 3_us);
}

TEST(FatTree, OversubscriptionThinsTheUplinksOfLeaves) {
  const auto uplinks = [](std::string_view keys) {
    const Topology topology = bare(256, fmt::format("shape: fat-tree, radix: 64, {}", keys));
    return count_named(topology, "spine") * link_between(topology, "leaf0", "spine0").nominal();
  };
  EXPECT_EQ(uplinks("oversubscription: 2"), 32_GBps / 2);
  EXPECT_THAT(uplinks("oversubscription: 3"), IsCloseTo(32_GBps / 3));
  EXPECT_EQ(uplinks("oversubscription: 4:1"), 32_GBps / 4);
  EXPECT_EQ(uplinks("oversubscription: 4:3"), 32_GBps * 3 / 4);
  EXPECT_EQ(uplinks("oversubscription: 3, ports_per_leaf: 48"), 48_GBps / 3);
  EXPECT_THAT([&] { uplinks("oversubscription: 1:2"); }, is_refused_with("from 1:1 to 32:1"));
  EXPECT_THAT([&] { uplinks("ports_per_leaf: 48"); }, is_refused_with("48 ports down and 48 up, but the radix is 64"));
}

TEST(Rails, JoinTheSameNicOfEachNodeAndNumberRanksLeafByLeaf) {
  const Topology topology = cluster(3, 2, "shape: rail-optimized, radix: 4");
  EXPECT_THAT(neighbours(topology, "leaf1"), ElementsAre("node0/nic1", "node1/nic1", "spine0", "spine1"));
  EXPECT_THAT(neighbours(topology, "leaf2"), ElementsAre("node2/nic0", "spine0", "spine1"));
  EXPECT_THAT(topology.addresses, ElementsAre(0, 2, 1, 3, 4, 5));
}

TEST(FullMesh, JoinsEveryPairOfRanksOrOfLikeNics) {
  EXPECT_THAT(neighbours(bare(4, "shape: full_mesh"), "2"), ElementsAre("0", "1", "3"));
  EXPECT_THAT(neighbours(cluster(3, 2, "shape: full-mesh"), "node1/nic1"),
              ElementsAre("node1/gpu1", "node0/nic1", "node2/nic1"));
}

TEST(Fabric, IsRefusedWithTheChoices) {
  EXPECT_THAT([] { bare(4, "shape: fat_tre"); }, is_refused_with("t.yaml:2:", "choose one of: one-switch, full-mesh"));
  EXPECT_THAT([] { bare(4, "shape: one-switch, radix: 8"); }, is_refused_with("unknown key 'radix'"));
  EXPECT_THAT([] { bare(4, "shape: fat-tree, radix: 3"); }, is_refused_with("radix is 3; it must be from 4"));
  EXPECT_THAT([] { bare(5, "shape: leaf-spine, leaves: 2, ports_per_leaf: 2, spines: 1"); },
              is_refused_with("t.yaml:1:8: the fabric has 4 ports, but 5 are to be joined"));
}

TEST(Node, JoinsSingleDevicesAndRefusesBadRules) {
  const auto node = [](std::string_view rule) {
    return from_yaml(fmt::format("node: {{gpus: 3, cpus: 1, links: [{{bandwidth: 1GB/s, latency: 0, {}}}]}}", rule));
  };
  EXPECT_THAT(node("between: [gpu0, gpu2], count: 2").links, ElementsAre(Link{0, 2, 1_GBps, 0_us, 2}));
  EXPECT_THAT(node("between: [cpu, cpu]").links, testing::IsEmpty());
  EXPECT_THAT([&] { node("between: [gpu, nic]"); }, is_refused_with("'nic'; choose one of: gpu, cpu, gpu0"));
  EXPECT_THAT([&] { node("between: [gpu1, gpu1]"); }, is_refused_with("to itself"));
  EXPECT_THAT([&] { node("spread: gpu, over: gpu"); }, is_refused_with("to itself"));
  EXPECT_THAT([&] { node("between: [cpu, gpu], count: [1, 2]"); }, is_refused_with("one for each of the 3 devices"));
}

}  // namespace
}  // namespace collsim
