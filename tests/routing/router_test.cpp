// One small case for each rule of routing.
#include "sim/routing/router.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "sim/routing/groups.h"
#include "sim/topology/load.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"
#include "tests/support/ranks.h"

namespace collsim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Routes {
  explicit Routes(Topology graph, const std::vector<Rank>& group = {}, Seed seed = 0)
      : topology{std::move(graph)}, router{network, group.empty() ? all_ranks(topology) : group, seed} {}

  Path path(const Connection& connection) {
    Path found;
    router.find_path(connection, flows, found);
    return found;
  }

  /// The names of the devices between the two ranks.
  std::string via(const Connection& connection) {
    std::string names;
    for (const ArcShare& share : path(connection).shares) {
      const DeviceId device = network.arcs()[share.arc].to;
      if (device != connection.to) names += (names.empty() ? "" : " ") + topology.devices[device].name;
    }
    return names;
  }

  DeviceId id(const std::string& name) const {
    return std::ranges::find(topology.devices, name, &Device::name) - topology.devices.begin();
  }

  Topology topology;
  Network network{topology};
  Router router;
  std::vector<std::int32_t> flows = std::vector<std::int32_t>(network.arcs().size());
};

Topology tree_with(Routing routing, int spines = 2) {
  Topology tree = two_level_fat_tree(3, 4, spines, 50_GBps, 1_us);
  tree.routing = routing;
  return tree;
}

Topology dgx_nodes(std::vector<Setting> settings = {}) {
  settings.insert(settings.begin(), {"nodes", "2"});
  return load_topology("dgx-h100", settings);
}

TEST(Router, PrefersWidthToHopsAndIgnoresHealth) {
  Topology topology = star(2, 100_GBps, 1_us);
  topology.links.front().health = 0.1;
  add_link(topology, 0, 1, 50_GBps);
  Routes routes{topology};
  EXPECT_EQ(routes.via({0, 1}), "hub");
  const PathSummary summary = routes.router.summarize(0, 1).value();
  EXPECT_EQ(summary.width, 100_GBps);
  EXPECT_THAT(summary.capacity, IsCloseTo(10_GBps));
  EXPECT_THAT(summary.latency, IsCloseTo(2_us));
  EXPECT_EQ(summary.hops, 2);

  topology.links.back().count = 2;
  EXPECT_EQ(Routes{topology}.via({0, 1}), "");
}

TEST(Router, AvoidsCpusUnlessTheyAreWider) {
  Topology topology = two_level_fat_tree(2, 1, 1, 50_GBps, 1_us);
  const DeviceId cpu = add_device(topology, "cpu", DeviceKind::cpu);
  for (const Rank rank : {0, 1}) add_link(topology, rank, cpu, 50_GBps);
  EXPECT_EQ(Routes{topology}.via({0, 1}), "leaf0 spine0 leaf1");
  topology.links.front().bandwidth = 25_GBps;
  EXPECT_EQ(Routes{topology}.via({0, 1}), "cpu");
}

TEST(Router, DestinationTakesTheAddressModTheChoicesThatAreLeft) {
  Topology tree = tree_with(Routing::destination, 3);
  EXPECT_EQ(Routes{tree}.via({0, 1}), "leaf0");
  EXPECT_EQ(Routes{tree}.via({0, 7}), "leaf0 spine1 leaf1");
  cut_between(tree, 13, 15);  // leaf1 and spine0
  EXPECT_EQ(Routes{tree}.via({0, 7}), "leaf0 spine2 leaf1");
  tree.addresses.assign(12, 4);
  EXPECT_EQ(Routes{tree}.via({0, 7}), "leaf0 spine1 leaf1");
}

TEST(Router, DestinationUsesOneDigitOfTheAddressAtEachBranch) {
  Topology topology = unlinked_ranks(6);
  const DeviceId hub = add_device(topology, "hub");
  for (int cable = 0; cable < 2; ++cable) add_link(topology, 0, hub, 50_GBps);
  for (int cable = 0; cable < 3; ++cable) add_link(topology, hub, 5, 50_GBps);
  Routes routes{topology};
  const Path path = routes.path({0, 5});
  EXPECT_THAT(routes.network.links_of(path.shares[0].arc), ElementsAre(5 % 2));
  EXPECT_THAT(routes.network.links_of(path.shares[1].arc), ElementsAre(2 + 5 / 2 % 3));
}

TEST(Router, AllToAllLoadsNoLinkOfANonBlockingFabricMoreThanANic) {
  // With 8 ports a switch, these take two, three and four tiers.
  for (const int nodes : {4, 16, 32}) {
    Routes routes{dgx_nodes({{"nodes", std::to_string(nodes)}, {"radix", "8"}})};
    std::vector<int> loads(routes.network.arcs().size());
    for (const Rank from : all_ranks(routes.topology)) {
      for (const Rank to : all_ranks(routes.topology)) {
        for (const ArcShare& share : routes.path({from, to}).shares) ++loads[share.arc];
      }
    }
    const int through_a_nic = 8 * (nodes - 1);
    for (std::size_t arc = 0; arc < loads.size(); ++arc)
      ASSERT_LE(loads[arc], through_a_nic * (routes.network.arcs()[arc].nominal / 50_GBps)) << nodes;
  }
}

TEST(Router, EcmpSpreadsByChannelAndSeedAndRepeats) {
  Routes routes{tree_with(Routing::ecmp, 4), {}, 1};
  Routes reseeded{tree_with(Routing::ecmp, 4), {}, 2};
  std::map<std::string, int> counts;
  int same_under_both_seeds = 0;
  for (int channel = 0; channel < 400; ++channel) {
    const std::string path = routes.via({0, 4, channel});
    EXPECT_EQ(routes.via({0, 4, channel}), path);
    ++counts[path];
    same_under_both_seeds += reseeded.via({0, 4, channel}) == path ? 1 : 0;
  }
  // Binomial, with a mean of 100 and a standard deviation of 8.7.
  EXPECT_EQ(counts.size(), 4);
  for (const auto& path : counts) EXPECT_NEAR(path.second, 100, 35);
  EXPECT_NEAR(same_under_both_seeds, 100, 35);
}

TEST(Router, AdaptiveAvoidsABusyLinkOnTheWayUpOrDown) {
  Routes routes{tree_with(Routing::adaptive)};
  EXPECT_EQ(routes.via({0, 4}), "leaf0 spine0 leaf1");
  for (const ArcShare& share : routes.path({0, 4}).shares) ++routes.flows[share.arc];
  EXPECT_EQ(routes.via({1, 8}), "leaf0 spine1 leaf2");
  EXPECT_EQ(routes.via({8, 6}), "leaf2 spine1 leaf1");
}

TEST(Router, SpraySplitsEvenlyAndWaitsForTheSlowestBranch) {
  Topology tree = tree_with(Routing::spray, 4);
  tree.links[12].latency = 5_us;  // From leaf0 to spine0.
  const Path path = Routes{tree}.path({0, 4});
  std::multiset<double> fractions;
  for (const ArcShare& share : path.shares) fractions.insert(share.fraction);
  EXPECT_EQ(fractions.count(1), 2);
  EXPECT_EQ(fractions.count(0.25), 8);
  EXPECT_THAT(path.latency, IsCloseTo(8_us));
}

TEST(Router, AStripedGroupIsOneSwitch) {
  Routes routes{dgx_nodes()};
  const Path path = routes.path({0, 1});
  ASSERT_EQ(path.shares.size(), 2);
  EXPECT_EQ(routes.network.arcs()[path.shares[0].arc].capacity, 18 * 25_GBps);
  EXPECT_EQ(routes.network.links_of(path.shares[0].arc).size(), 4);
}

TEST(Router, ACutMeshRelaysRatherThanFallBackToPcie) {
  Routes routes{load_topology("ascend-910b-cut")};
  EXPECT_EQ(routes.router.next_stop(0, 2), 2);
  EXPECT_EQ(routes.router.next_stop(0, 1), 2 + 1 % 6);
  EXPECT_EQ(routes.router.next_stop(1, 0), 2 + 0 % 6);
  EXPECT_FALSE(routes.router.summarize(0, 1));

  // With no third rank in the group, HCCS doesn't join them.
  EXPECT_THAT((Routes{routes.topology, {0, 1}}.via({0, 1})), HasSubstr("cpu0"));
  EXPECT_EQ((Routes{routes.topology, {0, 1, 6}}.router.next_stop(0, 1)), 6);
  EXPECT_EQ(scale_up_domains(routes.network, std::vector{0, 1}).size(), 2);
  EXPECT_THAT(scale_up_domains(routes.network, std::vector{6, 0, 1})[0], ElementsAre(6, 0, 1));
}

TEST(Router, RelaysTakeTheFewestLegsAndThenTheWidest) {
  Topology ring = unlinked_ranks(8);
  for (Rank rank = 0; rank < 8; ++rank) add_link(ring, rank, (rank + 1) % 8, rank == 2 ? 10_GBps : 50_GBps);
  Routes routes{ring};
  EXPECT_EQ(routes.router.next_stop(0, 3), 1);
  EXPECT_EQ(routes.router.next_stop(0, 4), 7);
}

TEST(Router, NamesRanksThatCannotReachEachOther) {
  Topology topology = star(8, 50_GBps, 1_us);
  topology.devices[3].name = "gpu3";
  topology.links[3].cut = true;
  Routes routes{topology};
  const auto refusal = is_refused_with("'star'", "rank 3 (gpu3) can't reach ranks 0, 1, 2, 4 and 3 more");
  EXPECT_THAT([&] { routes.router.next_stop(0, 3); }, refusal);
  EXPECT_THAT([&] { require_connected(routes.network, all_ranks(topology)); }, refusal);
  EXPECT_NO_THROW(require_connected(routes.network, std::vector{0, 7}));
}

TEST(Router, PinsChooseTheNicsOfAPathThatLeavesTheNode) {
  Routes routes{dgx_nodes()};
  const DeviceId out = routes.id("node0/nic1");
  const DeviceId in = routes.id("node1/nic1");
  EXPECT_EQ(routes.via({0, 8}), "node0/pcie0 node0/nic0 leaf0 node1/nic0 node1/pcie0");
  EXPECT_EQ(routes.via({0, 9, 0, out, in}),
            "node0/pcie0 node0/cpu0 node0/pcie1 node0/nic1 leaf1 node1/nic1 node1/pcie1");
  EXPECT_THAT(routes.via({0, 8, 0, out}), HasSubstr("node0/nic1 leaf1 spine"));
  EXPECT_THAT(routes.via({0, 8, 0, std::nullopt, in}), HasSubstr("node1/nic1"));
  EXPECT_EQ(routes.via({0, 2, 0, out, routes.id("node0/nic2")}), "node0/nvswitch0");
}

TEST(Router, APinOnACutNicFallsBackToTheFreeRoute) {
  Topology topology = dgx_nodes();
  const Routes intact{topology};
  cut_between(topology, intact.id("node0/nic1"), intact.id("leaf1"));
  EXPECT_EQ(Routes{topology}.via({0, 8, 0, intact.id("node0/nic1"), intact.id("node1/nic0")}),
            "node0/pcie0 node0/nic0 leaf0 node1/nic0 node1/pcie0");
}

TEST(Router, AnArcThatAPinnedPathCrossesTwiceIsListedOnce) {
  // Rank 0 and the NIC `in` hang on `left`; rank 1 and `out` on `right`. The widest path is over the fabric.
  Topology topology = star(2, 50_GBps, 1_us);
  const DeviceId hub = 2;
  const DeviceId left = add_device(topology, "left", DeviceKind::pcie_switch);
  const DeviceId right = add_device(topology, "right", DeviceKind::pcie_switch);
  const DeviceId in = add_device(topology, "in", DeviceKind::nic);
  const DeviceId out = add_device(topology, "out", DeviceKind::nic);
  for (const auto& [a, b] :
       {std::pair{left, right}, {0, left}, {in, left}, {1, right}, {out, right}, {in, hub}, {out, hub}})
    add_link(topology, a, b, 25_GBps);
  const Path path = Routes{topology}.path({0, 1, 0, out, in});
  EXPECT_EQ(path.shares.size(), 7);
  EXPECT_EQ(std::ranges::count(path.shares, 2.0, &ArcShare::fraction), 1);
}

TEST(Router, ThreadsShareANetwork) {
  const Topology topology = dgx_nodes();
  const Network network{topology};
  std::vector<int> hops(4);
  std::vector<std::jthread> threads;
  threads.reserve(hops.size());
  for (int& result : hops)
    threads.emplace_back([&] { result = Router(network, all_ranks(topology), 0).summarize(0, 9).value().hops; });
  threads.clear();
  EXPECT_THAT(hops, testing::Each(8));
}

TEST(Router, KeepsGroupsApart) {
  const Topology topology = load_topology("ascend-910b-cut");
  const Network network{topology};
  using Groups = std::vector<std::vector<Rank>>;
  EXPECT_EQ(Router(network, Groups{{2, 3, 4}, {0, 1, 6}}, 0).next_stop(0, 1), 6);
  EXPECT_EQ(Router(network, Groups{{2, 3, 4}, {0, 1}}, 0).next_stop(0, 1), 1);

  // Ranks 2 and 3 are each on both switches.
  Topology bridged = unlinked_ranks(6);
  for (const auto& ranks : Groups{{0, 4, 2, 3}, {1, 5, 2, 3}}) {
    const DeviceId hub = add_device(bridged, "hub" + std::to_string(ranks.front()));
    for (const Rank rank : ranks) add_link(bridged, rank, hub, 50_GBps, 1_us);
  }
  const Network two_hubs{bridged};
  Router router{two_hubs, Groups{{0, 1, 2}, {3, 4, 5}}, 0};
  EXPECT_EQ(router.next_stop(0, 1), 2);
  EXPECT_EQ(router.next_stop(5, 4), 3);
}

}  // namespace
}  // namespace collsim
