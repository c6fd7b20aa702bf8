#include "sim/topology/faults.h"

#include "tests/support/matchers.h"
#include "tests/topology/inspect.h"

namespace collsim {
namespace {

Topology small_tree() { return scenario("fat-tree", {{"leaves", "2"}, {"ranks_per_leaf", "2"}, {"spines", "2"}}); }

int cut_links(const Topology& topology) { return std::ranges::count(topology.links, true, &Link::cut); }

TEST(DeviceNames, KnowNumbersLetterCasesAndShortNames) {
  const Topology node = scenario("dgx-h100");
  const DeviceNames names{node};
  for (const std::string_view name : {"3", "node0/gpu3", "Node0/GPU3", "gpu3"}) EXPECT_EQ(names.find(name), 3) << name;
  EXPECT_EQ(node.devices[names.device("mlx5_2", {})].name, "node0/nic2");
  for (const std::string_view name : {"8", "-1", "", "gpu8", "3x"}) EXPECT_EQ(names.find(name), std::nullopt) << name;
}

TEST(DeviceNames, RefuseWithTheRangesOfNames) {
  const Topology pod = scenario("superpod-h100");
  const DeviceNames names{pod};
  EXPECT_EQ(names.find("node3/mlx5_1"), names.device("node3/nic1", {}));
  EXPECT_THAT(
      [&] { names.device("gpu0", {"--cut gpu0"}); },
      is_refused_with("--cut gpu0: unknown device 'gpu0'", "0 to 255, node0/gpu0 to node31/gpu7", "leaf0 to leaf7"));
  EXPECT_THAT([&] { names.rank("leaf0", {}); }, is_refused_with("'leaf0' is not a rank", "0 to 255"));
}

TEST(Cut, OfALinkTakesItsEndsInEitherOrder) {
  Topology topology = small_tree();
  cut(topology, "spine1 : leaf0", {});
  EXPECT_TRUE(link_between(topology, "leaf0", "spine1").cut);
  EXPECT_EQ(cut_links(topology), 1);
  EXPECT_TRUE(std::ranges::none_of(topology.devices, &Device::cut));
}

TEST(Cut, OfADeviceTakesAllItsLinks) {
  Topology topology = small_tree();
  cut(topology, "leaf1", {});
  EXPECT_TRUE(topology.devices[DeviceNames{topology}.device("leaf1", {})].cut);
  EXPECT_EQ(cut_links(topology), 2 + 2);
}

TEST(Cut, FindsNamesThatHoldColons) {
  Topology topology =
      from_yaml("{ranks: 1, switches: ['a:b'], links: [{between: [0, 'a:b'], bandwidth: 1GB/s, latency: 0}]}");
  degrade(topology, "a:b:0=0.5", {});
  cut(topology, "a:b", {});
  EXPECT_EQ(topology.links[0].health, 0.5);
  EXPECT_TRUE(topology.devices[1].cut);
}

TEST(Degrade, ScalesCapacityButNotTheNominalRate) {
  Topology topology = small_tree();
  degrade(topology, "leaf0:spine0=0.5", {});
  degrade(topology, "spine0=0.5", {});
  EXPECT_EQ(link_between(topology, "leaf0", "spine0").capacity(), 50_GBps / 4);
  EXPECT_EQ(link_between(topology, "leaf1", "spine0").capacity(), 50_GBps / 2);
  EXPECT_EQ(link_between(topology, "leaf0", "spine1").capacity(), 50_GBps);
  EXPECT_EQ(link_between(topology, "leaf0", "spine0").nominal(), 50_GBps);
}

TEST(Faults, AreRefusedWithWhatToWrite) {
  Topology topology = small_tree();
  EXPECT_THAT([&] { cut(topology, "0:1", {}); }, is_refused_with("no link between 0 and 1; 0 is linked to: leaf0"));
  EXPECT_THAT([&] { cut(topology, "leaf9:spine0", {}); }, is_refused_with("unknown device 'leaf9'"));
  EXPECT_THAT([&] { degrade(topology, "leaf0", {}); }, is_refused_with("like leaf0=0.5"));
  EXPECT_THAT([&] { degrade(topology, "leaf0=0", {}); }, is_refused_with("above 0"));
  EXPECT_THAT([&] { degrade(topology, "leaf0=50", {}); }, is_refused_with("0.5 for half"));
  EXPECT_EQ(topology, small_tree());
}

}  // namespace
}  // namespace collsim
