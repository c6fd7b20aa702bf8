#include <fmt/core.h>

#include "sim/core/names.h"
#include "sim/topology/write.h"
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

TEST(Machines, TakeTheSameParametersWithAnyNicsAndGpus) {
  for (const char* name : {"dgx1-v100", "dgx-a100", "dgx-h100", "dgx-h200", "dgx-b200", "gb200-nvl72", "superpod-h100",
                           "ascend-910b", "ascend-910b-cut", "pcie-8gpu", "mi300x"}) {
    for (const char* nics : {"1", "3", "32"}) {
      const Topology topology = scenario(name, {{"nodes", "19"},
                                                {"gpus_per_node", "3"},
                                                {"nics", nics},
                                                {"nic_speed", "100Gb/s"},
                                                {"fabric", "tcp"},
                                                {"oversubscription", "3"},
                                                {"radix", "16"},
                                                {"routing", "ecmp"},
                                                {"alpha", "2us"},
                                                {"reduce_rate", "free"},
                                                {"gpu_memory", "1GB"},
                                                {"spine_speed", "1GB/s"},
                                                {"core_latency", "1us"}});
      EXPECT_EQ(topology.rank_count, 19 * 3) << name;
      EXPECT_EQ(link_between(topology, "node0/nic0", "leaf0").bandwidth, 100_Gbps) << name;
    }
  }
}

TEST(Machines, GiveEachGpuItsDataSheetRateAndTheirSwitchesNvls) {
  const std::vector<std::tuple<std::string, LinkKind, Bandwidth, int>> sheets{
      {"dgx1-v100", LinkKind::nvlink, 150_GBps, 0},    {"dgx-a100", LinkKind::nvlink, 300_GBps, 0},
      {"dgx-h200", LinkKind::nvlink, 450_GBps, 4},     {"dgx-b200", LinkKind::nvlink, 900_GBps, 2},
      {"gb200-nvl72", LinkKind::nvlink, 900_GBps, 18}, {"mi300x", LinkKind::xgmi, 7 * 64_GBps, 0},
      {"pcie-8gpu", LinkKind::pcie, 63_GBps / 2, 0}};
  for (const auto& [name, kind, rate, reducing] : sheets) {
    const Topology topology = scenario(name);
    std::vector<Bandwidth> rates(topology.devices.size());
    for (const Link& link : topology.links) {
      if (link.kind != kind) continue;
      for (const DeviceId end : {link.a, link.b}) rates[end] += link.nominal();
    }
    rates.resize(topology.rank_count);
    EXPECT_THAT(rates, testing::Each(rate)) << name;
    EXPECT_EQ(summarise(topology).reducing_switches, reducing) << name;
  }
}

TEST(Dgx1, IsTwoFullMeshesOfFourJoinedCornerToCorner) {
  const Topology topology = scenario("dgx1-v100");
  EXPECT_EQ(std::ranges::count(topology.links, LinkKind::nvlink, &Link::kind), 2 * 6 + 4);
  EXPECT_EQ(std::ranges::count(topology.links, 2, &Link::count), 8);
  for (const Link& link : topology.links) {
    EXPECT_TRUE(link.kind != LinkKind::nvlink || link.a / 4 == link.b / 4 || link.b == link.a + 4);
  }
}

TEST(Nvl72, IsOneDomainUntilItNeedsAnotherRack) {
  for (const auto& [nodes, racks] : {std::pair{1, 1}, {18, 1}, {19, 2}, {54, 3}}) {
    const Topology topology = scenario("gb200-nvl72", {{"nodes", std::to_string(nodes)}});
    EXPECT_EQ(topology.rank_count, 4 * nodes);
    EXPECT_EQ(topology.devices[topology.rank_count - 1].node, nodes - 1);
    EXPECT_THAT(topology.striped, testing::AllOf(testing::SizeIs(racks), testing::Each(testing::SizeIs(18))));
    EXPECT_THAT(neighbours(topology, fmt::format("rack{}/nvswitch17", racks - 1)),
                testing::SizeIs(4 * (nodes - 18 * (racks - 1))));
    EXPECT_EQ(count_named(topology, "leaf"), racks == 1 ? 0 : 4 * racks);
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
  EXPECT_THAT(neighbours(scenario("dgx-h100", {{"nics", "4"}}), "pcie3"),
              ElementsAre("node0/gpu6", "node0/gpu7", "node0/nic3", "node0/cpu1"));
  EXPECT_THAT(neighbours(scenario("dgx-h100", {{"nics", "6"}}), "nic3"), ElementsAre("node0/pcie4"));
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
