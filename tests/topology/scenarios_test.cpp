#include <fmt/core.h>

#include "sim/core/names.h"
#include "tests/support/matchers.h"
#include "tests/topology/inspect.h"

namespace collsim {
namespace {

using testing::ElementsAre;

TEST(Scenarios, AreDescribedAndEveryParameterIsChecked) {
  const std::vector<ScenarioInfo> scenarios = bundled_scenarios();
  EXPECT_THAT(names_in(scenarios),
              testing::IsSupersetOf({"ascend-910b", "ascend-910b-cut", "dgx-h100", "fat-tree", "superpod-h100"}));
  for (const ScenarioInfo& info : scenarios) {
    EXPECT_EQ(scenario(info.name).name, info.name);
    EXPECT_NE(info.description, "");
    for (const ParameterInfo& parameter : info.parameters) {
      EXPECT_NE(parameter.description, "");
      EXPECT_THAT(
          [&] {
            scenario(info.name, {{parameter.name, "-1"}});
          },
          is_refused_with(fmt::format("--set {}=-1: ", parameter.name)));
    }
  }
}

TEST(FatTreeScenario, HangsRanksOnLeavesInOrder) {
  const Topology topology = scenario("fat-tree", {{"leaves", "3"}, {"ranks_per_leaf", "2"}, {"spines", "2"}});
  EXPECT_THAT(neighbours(topology, "leaf1"), ElementsAre("2", "3", "spine0", "spine1"));
  EXPECT_THAT(neighbours(topology, "spine1"), ElementsAre("leaf0", "leaf1", "leaf2"));
  EXPECT_THAT(topology.addresses, testing::IsEmpty());
  EXPECT_EQ(topology.cost, MachineCost{});
  EXPECT_EQ(scenario("fat-tree", {{"leaves", "1"}, {"ranks_per_leaf", "5"}}).devices.size(), 5 + 1);
}

TEST(DgxH100, GivesAGpu450GBpsOverStripedNvswitches) {
  const Topology topology = scenario("dgx-h100");
  ASSERT_EQ(topology.striped.size(), 1);
  Bandwidth total;
  for (const DeviceId nvswitch : topology.striped[0]) {
    total += link_between(topology, "gpu5", topology.devices[nvswitch].name).nominal();
  }
  EXPECT_EQ(total, 450_GBps);
  EXPECT_THAT(neighbours(topology, "pcie5"), ElementsAre("node0/gpu5", "node0/nic5", "node0/cpu1"));
  EXPECT_EQ(count_named(topology, "leaf"), 0);
  EXPECT_EQ(topology.gpu_memory, 80_GiB);
}

TEST(DgxH100, SpreadsAnyNumberOfNicsOverItsPcieSwitches) {
  EXPECT_THAT(neighbours(scenario("dgx-h100", {{"nics", "1"}}), "nic0"), ElementsAre("node0/pcie0"));
  EXPECT_THAT(neighbours(scenario("dgx-h100", {{"nics", "4"}}), "nic3"), ElementsAre("node0/pcie6"));
  EXPECT_THAT(neighbours(scenario("dgx-h100", {{"nics", "16"}}), "pcie1"),
              ElementsAre("node0/gpu1", "node0/nic2", "node0/nic3", "node0/cpu0"));
}

TEST(DgxH100, NumbersTheGpusThatTakePartDensely) {
  const Topology topology =
      scenario("dgx-h100", {{"nodes", "2"}, {"gpus_per_node", "3"}, {"fabric", "efa"}, {"nic_speed", "100Gb/s"}});
  EXPECT_EQ(topology.rank_count, 6);
  EXPECT_EQ(topology.devices[4], (Device{"node1/gpu1", DeviceKind::rank, 1}));
  EXPECT_EQ(link_between(topology, "node1/nic7", "leaf7").kind, LinkKind::efa);
  EXPECT_EQ(link_between(topology, "leaf7", "spine0").bandwidth, 100_Gbps);
}

// The switch counts of NVIDIA's DGX SuperPOD reference architecture.
TEST(SuperPod, HasTheSwitchesOfTheReferenceDesign) {
  const std::vector<std::array<int, 4>> designs{{32, 8, 4, 0},         {64, 16, 8, 0},       {96, 24, 16, 0},
                                                {128, 32, 16, 0},      {256, 64, 32, 0},     {512, 128, 128, 64},
                                                {1024, 256, 256, 128}, {2048, 512, 512, 256}};
  for (const auto& [nodes, leaves, spines, cores] : designs) {
    const Topology topology = scenario("superpod-h100", {{"nodes", std::to_string(nodes)}});
    EXPECT_EQ(count_named(topology, "leaf"), leaves);
    EXPECT_EQ(count_named(topology, "spine"), spines);
    EXPECT_EQ(count_named(topology, "core"), cores);
  }
  EXPECT_EQ(scenario("superpod-h100").rank_count, 256);
  EXPECT_EQ(link_between(scenario("superpod-h100"), "leaf0", "spine0").count, 32 / 4);
}

TEST(Ascend, IsAFullMeshAndItsCutTwinLacksOneLink) {
  Topology mesh = scenario("ascend-910b");
  EXPECT_EQ(std::ranges::count(mesh.links, LinkKind::hccs, &Link::kind), 8 * 7 / 2);
  EXPECT_EQ(link_between(mesh, "2", "7").bandwidth, 28_GBps);
  ASSERT_EQ(mesh.links[0], link_between(mesh, "0", "1"));
  mesh.links[0].cut = true;
  mesh.name = "ascend-910b-cut";
  EXPECT_EQ(scenario("ascend-910b-cut"), mesh);
}

TEST(Ascend, LeavesOutAPortWithItsNpu) {
  const Topology topology = scenario("ascend-910b", {{"nodes", "2"}, {"gpus_per_node", "4"}});
  EXPECT_THAT(neighbours(topology, "node1/nic3"), ElementsAre("node1/gpu3", "leaf3"));
  EXPECT_EQ(count_named(topology, "node1/nic"), 4);
}

}  // namespace
}  // namespace collsim
