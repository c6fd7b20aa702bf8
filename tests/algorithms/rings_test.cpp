#include "sim/algorithms/planning/rings.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "sim/routing/router.h"
#include "sim/topology/load.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"
#include "tests/support/ranks.h"

namespace collsim {
namespace {

using testing::Each;
using testing::SizeIs;

/// Rings, and what their hops do once they are routed.
struct Plan {
  std::vector<Channel> rings;
  int relays = 0;                           ///< Legs beyond one a hop.
  Bandwidth pace = Bandwidth::infinite();   ///< What each ring gets on the busiest arc.
  std::map<std::string, int> rings_out_of;  ///< By NIC or switch, over the fabric.
  std::map<std::string, int> rings_into;    ///< By NIC or switch, over the fabric.

  /// How many hops go over spines.
  int over_spines() const {
    int hops = 0;
    for (const auto& [name, count] : rings_into) hops += name.starts_with("spine") ? count : 0;
    return hops;
  }
};

std::vector<int> nic_counts(const std::map<std::string, int>& counts) {
  std::vector<int> of_nics;
  for (const auto& [name, count] : counts) {
    if (name.find("nic") != std::string::npos) of_nics.push_back(count);
  }
  return of_nics;
}

void route_ring(Router& router, const Channel& ring, std::vector<int>& loads, int& relays) {
  Path path;
  for (std::size_t member = 0; member < ring.ranks.size(); ++member) {
    const std::size_t next = (member + 1) % ring.ranks.size();
    for (Rank at = ring.ranks[member]; at != ring.ranks[next];) {
      Connection leg{at, router.next_stop(at, ring.ranks[next])};
      if (!ring.nics.empty()) leg = {leg.from, leg.to, 0, ring.nics[member].out, ring.nics[next].in};
      router.find_path(leg, {}, path);
      for (const ArcShare& share : path.shares) ++loads[share.arc];
      at = leg.to;
      relays += at == ring.ranks[next] ? 0 : 1;
    }
  }
}

Plan plan(const Topology& topology, int channels, std::vector<Rank> group = {}) {
  if (group.empty()) group = all_ranks(topology);
  const Network network{topology};
  Plan result{plan_rings(network, group, channels)};
  EXPECT_THAT(result.rings, SizeIs(channels));

  Router router{network, group, 0};
  std::vector<int> loads(network.arcs().size());
  std::ranges::sort(group);
  for (const Channel& ring : result.rings) {
    std::vector<Rank> visited = ring.ranks;
    std::ranges::sort(visited);
    EXPECT_EQ(visited, group);
    route_ring(router, ring, loads, result.relays);
  }
  for (ArcId id = 0; id < std::ssize(loads); ++id) {
    if (loads[id] == 0) continue;
    const Arc& arc = network.arcs()[id];
    result.pace = std::min(result.pace, arc.capacity / loads[id]);
    if (!is_in_scope(topology, topology.links[network.links_of(id).front()], Scope::fabric)) continue;
    result.rings_out_of[topology.devices[arc.from].name] += loads[id];
    result.rings_into[topology.devices[arc.to].name] += loads[id];
  }
  return result;
}

/// A hypercube is a grid whose sides are all 2.
Topology grid(const std::vector<int>& sides, bool wraps) {
  Topology topology = unlinked_ranks(std::accumulate(sides.begin(), sides.end(), 1, std::multiplies{}));
  for (Rank rank = 0; rank < topology.rank_count; ++rank) {
    int stride = 1;
    for (const int side : sides) {
      const int place = rank / stride % side;
      if (place + 1 < side) add_link(topology, rank, rank + stride, 50_GBps);
      if (place + 1 == side && wraps) add_link(topology, rank, rank - place * stride, 50_GBps);
      stride *= side;
    }
  }
  return topology;
}

Topology with_scattered_ranks(Topology topology, Seed seed) {
  std::vector<Rank> numbers = all_ranks(topology);
  Random{seed}.shuffle(numbers);
  const std::vector<Device> devices = topology.devices;
  for (Rank rank = 0; rank < topology.rank_count; ++rank) topology.devices[numbers[rank]] = devices[rank];
  for (Link& link : topology.links) {
    for (DeviceId* end : {&link.a, &link.b}) *end = *end < topology.rank_count ? numbers[*end] : *end;
  }
  return topology;
}

Topology machine(const std::string& scenario, const std::map<std::string, int>& parameters) {
  std::vector<Setting> settings;
  settings.reserve(parameters.size());
  for (const auto& [key, value] : parameters) settings.push_back({key, std::to_string(value)});
  return load_topology(scenario, settings);
}

template <typename Change>
void change_links_of(Topology& topology, const std::string& name, const Change& change) {
  for (Link& link : topology.links) {
    if (topology.devices[link.a].name == name || topology.devices[link.b].name == name) change(link);
  }
}

void cut_device(Topology& topology, const std::string& name) {
  change_links_of(topology, name, [](Link& link) { link.cut = true; });
}

TEST(Rings, KeepRankOrderWhereItIsAsGoodAsAny) {
  for (const Topology& topology :
       {star(1, 50_GBps, 1_us), star(2, 50_GBps, 1_us), star(33, 50_GBps, 1_us), full_mesh(2, 50_GBps, 1_us),
        full_mesh(8, 50_GBps, 1_us), full_mesh(40, 50_GBps, 1_us), two_level_fat_tree(5, 4, 2, 50_GBps, 1_us),
        load_topology("dgx-h100"), load_topology("ascend-910b")}) {
    const Channel ring = plan(topology, 1).rings.front();
    EXPECT_EQ(ring.ranks, all_ranks(topology)) << topology.name;
    EXPECT_TRUE(ring.nics.empty());
  }
}

TEST(Rings, KeepTheGroupsOwnOrderOnOneSwitch) {
  const std::vector<Rank> group{5, 2, 7, 0};
  for (const Channel& ring : plan(star(8, 50_GBps, 1_us), 3, group).rings) EXPECT_EQ(ring.ranks, group);
}

// Dirac's theorem: there is a cycle as long as each of the 8 ranks keeps 4 links.
TEST(Rings, GoRoundAnyThreeCutsInAMesh) {
  Random random{1};
  for (int trial = 0; trial < 100; ++trial) {
    Topology mesh = full_mesh(8, 50_GBps, 1_us);
    for (int cut = 0; cut <= trial % 3; ++cut) mesh.links[random.between(0, 27)].cut = true;
    const Plan rings = plan(mesh, 2);
    EXPECT_EQ(rings.relays, 0);
    EXPECT_EQ(rings.pace, 50_GBps);
  }
  EXPECT_EQ(plan(load_topology("ascend-910b-cut"), 1).relays, 0);
}

TEST(Rings, GoRoundADegradedLink) {
  for (const int ranks : {8, 40}) {
    Topology mesh = full_mesh(ranks, 50_GBps, 1_us);
    mesh.links.front().health = 0.1;
    EXPECT_EQ(plan(mesh, 4).pace, 50_GBps);
  }
}

// A full mesh of n ranks splits into n - 1 directed rings, unless n is 4 or 6 (Tillson, 1980).
TEST(Rings, FillAMeshWithoutSharingALink) {
  for (const int ranks : {3, 5, 7, 8, 9, 12, 16})
    EXPECT_EQ(plan(full_mesh(ranks, 50_GBps, 1_us), ranks - 1).pace, 50_GBps) << ranks;
  EXPECT_EQ(plan(full_mesh(8, 50_GBps, 1_us), 14).pace, 25_GBps);
  EXPECT_EQ(plan(load_topology("ascend-910b-cut"), 6).pace, 28_GBps);
}

TEST(Rings, UseAllSixNvlinksOfADgx1AndTheDoubleOnesFirst) {
  using Pairs = std::vector<std::pair<Rank, Rank>>;
  Topology dgx1 = unlinked_ranks(8);
  for (const auto& [a, b] : Pairs{{0, 1}, {1, 3}, {2, 3}, {0, 4}, {2, 6}, {4, 5}, {5, 7}, {6, 7}})
    add_link(dgx1, a, b, 25_GBps).count = 2;
  for (const auto& [a, b] : Pairs{{0, 2}, {0, 3}, {1, 2}, {1, 5}, {3, 7}, {4, 6}, {4, 7}, {5, 6}})
    add_link(dgx1, a, b, 25_GBps);
  EXPECT_EQ(plan(dgx1, 2).pace, 50_GBps);
  EXPECT_EQ(plan(dgx1, 6).pace, 25_GBps);
  EXPECT_EQ(plan(dgx1, 6).relays, 0);
}

TEST(Rings, CloseOnGridsToriAndHypercubesHoweverTheyAreNumbered) {
  for (const Topology& topology :
       {grid({4, 4}, false), grid({5, 6}, false), grid({2, 50}, false), grid({32, 32}, false), grid({7, 6, 5}, false),
        grid({5, 5}, true), grid({15, 17}, true), grid({8, 8, 8}, true), grid({100}, true),
        grid({2, 2, 2, 2, 2}, false), grid(std::vector(9, 2), false)}) {
    for (const Topology& numbered : {topology, with_scattered_ranks(topology, 1)}) {
      const Plan rings = plan(numbered, 2);
      EXPECT_EQ(rings.relays, 0) << topology.rank_count;
      EXPECT_EQ(rings.pace, 50_GBps) << topology.rank_count;
    }
  }
}

TEST(Rings, GoRoundCutsInATorusAndFindASecondCycle) {
  Topology torus = grid({8, 8, 8}, true);
  Random random{2};
  for (int cut = 0; cut < 5; ++cut) torus.links[random.between(0, 1535)].cut = true;
  const Plan rings = plan(torus, 4);
  EXPECT_EQ(rings.relays, 0);
  EXPECT_EQ(rings.pace, 50_GBps);
}

TEST(Rings, UseEveryLinkOfATorus) {
  for (const int side : {6, 7, 8, 16}) EXPECT_EQ(plan(grid({side, side}, true), 4).pace, 50_GBps) << side;
}

TEST(Rings, RelayOnlyWhereThereIsNoCycle) {
  // A chessboard of odd size has one more square of one colour.
  EXPECT_EQ(plan(grid({5, 5}, false), 1).relays, 1);
  EXPECT_EQ(plan(grid({11, 11}, false), 1).relays, 1);
  // Along a line and back crosses each link once in each direction.
  EXPECT_EQ(plan(with_scattered_ranks(grid({12}, false), 3), 1).pace, 50_GBps);
}

TEST(Rings, VisitEveryRankOfAnyConnectedGraph) {
  Random random{4};
  for (int trial = 0; trial < 100; ++trial) {
    const Topology topology = random_connected_graph(random, random.between(2, 40));
    EXPECT_GT(plan(topology, random.between(1, 4)).pace, Bandwidth{});
  }
}

TEST(Rings, KeepScatteredLeavesAndNodesTogether) {
  EXPECT_EQ(plan(with_scattered_ranks(two_level_fat_tree(6, 8, 2, 50_GBps, 1_us), 5), 1).over_spines(), 6);

  // A radix of 8 puts 4 nodes on each leaf.
  const Plan rings = plan(with_scattered_ranks(machine("dgx-h100", {{"nodes", 12}, {"radix", 8}}), 6), 8);
  EXPECT_THAT(nic_counts(rings.rings_out_of), testing::AllOf(SizeIs(12 * 8), Each(1)));
  EXPECT_EQ(rings.rings_into.at("leaf0"), 4 + 1);
}

TEST(Rings, FindNodesAndRailsInAFileThatGivesNoKinds) {
  Topology topology = unlinked_ranks(12);
  for (int i = 0; i < 3 + 4; ++i) add_device(topology, "switch" + std::to_string(i));
  for (Rank rank = 0; rank < 12; ++rank) {
    add_link(topology, rank, 12 + rank / 4, 400_GBps);
    add_link(topology, rank, 15 + rank % 4, 50_GBps);
  }
  const Plan rings = plan(topology, 4);
  EXPECT_EQ(rings.relays, 0);
  EXPECT_EQ(rings.pace, 50_GBps);
}

void expect_even_use_of_nics(const std::string& scenario, int nodes, int gpus, int nics, int channels) {
  SCOPED_TRACE(testing::Message{} << nodes << " nodes, " << gpus << " GPUs, " << nics << " NICs");
  const Plan rings = plan(machine(scenario, {{"nodes", nodes}, {"gpus_per_node", gpus}, {"nics", nics}}), channels);
  EXPECT_THAT(nic_counts(rings.rings_out_of), testing::AllOf(SizeIs(nodes * nics), Each(channels / nics)));
  EXPECT_THAT(nic_counts(rings.rings_into), testing::AllOf(SizeIs(nodes * nics), Each(channels / nics)));
  // A GPU that is alone on its socket has all that socket's NICs, and a ring can't both enter and leave by it.
  EXPECT_TRUE(rings.over_spines() == 0 || gpus == 5);
}

TEST(Rings, UseEveryNicEvenlyAndStayOnTheirRails) {
  for (const int nodes : {2, 3, 4}) {
    for (const int nics : {1, 4, 8, 16, 32}) {
      for (const int gpus : {5, 7, 8}) expect_even_use_of_nics("dgx-h100", nodes, gpus, nics, 32);
      expect_even_use_of_nics("dgx-h100", nodes, 8, nics, nics);
      expect_even_use_of_nics("ascend-910b", nodes, 8, nics, nics);
    }
  }
}

TEST(Rings, RunAtTheSpeedOfTheNicsWithAChannelForEachGpu) {
  for (const int nodes : {2, 3}) {
    for (int gpus = 1; gpus <= 8; ++gpus)
      EXPECT_EQ(plan(machine("dgx-h100", {{"nodes", nodes}, {"gpus_per_node", gpus}}), gpus).pace, 50_GBps) << gpus;
    EXPECT_EQ(plan(machine("dgx-h100", {{"nodes", nodes}, {"nics", 1}}), 1).pace, 50_GBps);
    EXPECT_EQ(plan(machine("dgx-h100", {{"nodes", nodes}, {"nics", 32}}), 8).pace, 50_GBps);
    EXPECT_EQ(plan(machine("ascend-910b", {{"nodes", nodes}}), 8).pace, 25_GBps);
  }
}

TEST(Rings, ShareNicsRatherThanCrossBetweenSockets) {
  EXPECT_EQ(plan(machine("dgx-h100", {{"nodes", 2}, {"gpus_per_node", 4}}), 8).pace, 25_GBps);
}

TEST(Rings, NeedNoPinsWhereEachGpuHasOneNic) {
  for (const Channel& ring : plan(load_topology("superpod-h100"), 8).rings) EXPECT_TRUE(ring.nics.empty());
}

TEST(Rings, SkipANicThatIsCutOrBadlyDegraded) {
  Topology cut = machine("dgx-h100", {{"nodes", 4}});
  Topology degraded = cut;
  cut_device(cut, "node1/nic3");
  change_links_of(degraded, "node1/nic3", [](Link& link) { link.health = 0.1; });
  for (const Topology& topology : {cut, degraded}) {
    EXPECT_EQ(plan(topology, 7).pace, 50_GBps);
    const Plan rings = plan(topology, 8);
    EXPECT_EQ(rings.pace, 25_GBps);
    EXPECT_EQ(rings.over_spines(), 2);
    EXPECT_FALSE(rings.rings_into.contains("node1/nic3"));
  }
}

TEST(Rings, BorrowTheNicOfACutGpu) {
  Topology topology = machine("dgx-h100", {{"nodes", 3}});
  cut_device(topology, "node0/gpu2");
  std::vector<Rank> group = first_ranks(24);
  std::erase(group, 2);
  EXPECT_EQ(plan(topology, 7, group).pace, 50_GBps);

  // The eighth ring shares the PCIe link of another GPU.
  const Plan rings = plan(topology, 8, group);
  EXPECT_THAT(nic_counts(rings.rings_out_of), testing::AllOf(SizeIs(24), Each(1)));
  EXPECT_THAT(rings.pace, IsCloseTo(63_GBps / 2));
}

TEST(Rings, CrossAscendNodesWithACutMeshWithoutARelay) {
  const Topology topology = machine("ascend-910b-cut", {{"nodes", 3}});
  for (const int channels : {1, 4, 8}) EXPECT_EQ(plan(topology, channels).relays, 0);
  EXPECT_EQ(plan(topology, 4).pace, 25_GBps);
}

}  // namespace
}  // namespace collsim
