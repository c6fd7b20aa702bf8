#include "sim/topology/write.h"

#include <sstream>

#include "sim/topology/faults.h"
#include "tests/support/matchers.h"
#include "tests/topology/inspect.h"

namespace collsim {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

std::string written(void (*write)(const Topology&, std::ostream&), const Topology& topology) {
  std::ostringstream out;
  write(topology, out);
  return out.str();
}

TEST(WriteYaml, LoadsBackEqualForEveryScenario) {
  for (const ScenarioInfo& info : bundled_scenarios()) {
    Topology topology = scenario(info.name, {{"routing", "spray"}, {"alpha", "0.123456789012345678us"}});
    EXPECT_EQ(from_yaml(written(write_yaml, topology)), topology) << info.name;
    cut(topology, "2", {});
    cut(topology, topology.devices.back().name, {});
    degrade(topology, "3=0.3", {});
    degrade(topology, "3=0.7", {});
    EXPECT_EQ(from_yaml(written(write_yaml, topology)), topology) << info.name;
  }
}

TEST(WriteYaml, KeepsAwkwardNamesAsText) {
  for (const std::string name :
       {"null", "~", "$x", "a, b]", "x: y #z", R"(say "hi"\)", "*a", "line\nbreak", "节点", "1e3", " s"}) {
    const Topology topology{.name = name,
                            .rank_count = 1,
                            .devices = {{"0"}, {name, DeviceKind::network_switch}},
                            .links = {{0, 1, 1_GBps / 3, 1_us / 3}},
                            .striped = {{1}}};
    EXPECT_EQ(from_yaml(written(write_yaml, topology)), topology) << name;
  }
}

TEST(WriteDot, DrawsNodesFaultsAndNamesAsText) {
  Topology topology = scenario("ascend-910b-cut");
  degrade(topology, "2:3=0.5", {});
  topology.devices[7].name = R"(a"b\N&lt;)";
  const std::string dot = written(write_dot, topology);
  EXPECT_THAT(dot, HasSubstr("subgraph cluster_0"));
  EXPECT_THAT(dot, HasSubstr(R"(d0 -- d1 [label="28 GB/s", style=dashed, color=red];)"));
  EXPECT_THAT(dot, HasSubstr(R"(d2 -- d3 [label="28 GB/s at 50%", color=orange];)"));
  EXPECT_THAT(dot, HasSubstr(R"(label="a\"b\\N&amp;lt;")"));
}

TEST(Summary, CountsTheCablesOfEachTier) {
  const TopologySummary summary = summarise(scenario("superpod-h100"));
  EXPECT_EQ(summary.ranks, 256);
  EXPECT_EQ(summary.nodes, 32);
  EXPECT_EQ(summary.nics, 256);
  EXPECT_EQ(summary.switches, 8 + 4);
  EXPECT_EQ(summary.nvswitches, 32 * 4);
  EXPECT_EQ(summary.links, 256 * (18 + 3 + 2) + 32);
  EXPECT_THAT(summary.link_groups.front(), FieldsAre("gpu - nvswitch", LinkKind::nvlink, 256 * 18, 25_GBps, 250_ns));
  EXPECT_THAT(summary.link_groups.back(), FieldsAre("leaf - spine", LinkKind::infiniband, 256, 400_Gbps, 250_ns));
}

TEST(ReducingSwitches, AreCountedAndWritten) {
  EXPECT_EQ(summarise(scenario("superpod-h100")).reducing_switches, 32 * 4);
  const Topology sharp = scenario("superpod-h100", {{"nodes", "2"}, {"sharp", "on"}});
  EXPECT_EQ(summarise(sharp).reducing_switches, 2 * 4 + 8 + 4);
  EXPECT_EQ(from_yaml(written(write_yaml, sharp)), sharp);
  EXPECT_TRUE(from_yaml("ranks: 1\ndevices: [{name: s, reduces: true}]").devices[1].reduces);
  EXPECT_THAT([] { from_yaml("ranks: 1\ndevices: [{rank: 0, reduces: true}]"); },
              is_refused_with("t.yaml:2:", "'switch' and 'nvswitch'"));
}

TEST(Summary, ListsFaultsAndLeavesWhatIsCutUncounted) {
  const TopologySummary summary = summarise(from_yaml(R"(extends: fat-tree
parameters: {leaves: 2, ranks_per_leaf: 2, spines: 2}
cut: [3, leaf0:spine1]
degrade: [0=0.5])"));
  EXPECT_EQ(summary.ranks, 3);
  EXPECT_EQ(summary.links, 4 + 4 - 2);
  EXPECT_THAT(summary.cut, ElementsAre("3", "leaf0:spine1"));
  EXPECT_THAT(summary.degraded, ElementsAre(FieldsAre("0:leaf0", 0.5)));
}

}  // namespace
}  // namespace collsim
