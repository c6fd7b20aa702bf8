#include "sim/topology/load.h"

#include <filesystem>
#include <fstream>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "sim/core/plain_text.h"
#include "sim/topology/constants.h"
#include "tests/support/matchers.h"
#include "tests/topology/inspect.h"

namespace collsim {
namespace {

using testing::ElementsAre;

constexpr std::string_view two_leaves = R"(name: two-leaves
ranks: 4
switches: [left, right]
links:
  - {between: [0, left], bandwidth: 400Gb/s, latency: 1us}
  - {between: [1, left], bandwidth: 400Gb/s, latency: 1us}
  - {between: [2, right], bandwidth: 400Gb/s, latency: 1us}
  - {between: [3, right], bandwidth: 400Gb/s, latency: 1us}
  - {between: [left, right], bandwidth: 25GB/s, latency: 2us, count: 2}
cost: {alpha: 2us, reduce_rate: 500GB/s}
routing: ecmp
striped: []
)";

std::string edited(std::string_view from, std::string_view to) {
  return boost::replace_all_copy(std::string{two_leaves}, from, to);
}

auto loading(std::string text, std::vector<Setting> settings = {}) {
  return [text = std::move(text), settings = std::move(settings)] { from_yaml(text, settings); };
}

TEST(ExplicitForm, GivesTheGraphAsWritten) {
  const Topology expected{
      .name = "two-leaves",
      .rank_count = 4,
      .devices =
          {{"0"}, {"1"}, {"2"}, {"3"}, {"left", DeviceKind::network_switch}, {"right", DeviceKind::network_switch}},
      .links = {{0, 4, 50_GBps, 1_us},
                {1, 4, 50_GBps, 1_us},
                {2, 5, 50_GBps, 1_us},
                {3, 5, 50_GBps, 1_us},
                {4, 5, 25_GBps, 2_us, 2}},
      .routing = Routing::ecmp,
      .cost = {2_us, 500_GBps}};
  EXPECT_EQ(from_yaml(two_leaves), expected);
}

TEST(ExplicitForm, HasNoCostsAndTheNameOfItsFileUnlessItSays) {
  const Topology topology = from_yaml("ranks: 1");
  EXPECT_EQ(topology.name, "t");
  EXPECT_EQ(topology.cost, (MachineCost{0_us, Bandwidth::infinite()}));
  EXPECT_EQ(topology.routing, Routing::destination);
}

TEST(ExplicitForm, ReadsTheSameHoweverItWasSavedOrTyped) {
  std::string utf16 = "\xFF\xFE";
  for (const char letter : two_leaves) utf16 += {letter, '\0'};
  for (const std::string& text :
       {"\xEF\xBB\xBF" + edited("\n", "\r\n"), utf16, edited("\n", "\r"), edited("bandwidth", "BandWidth"),
        edited("[0, left]", "[0, LEFT]"), edited("ecmp", "ECMP"), edited("ecmp", "“ecmp”"), edited(" ", "\u00a0"),
        edited("reduce_rate", "reduce-rate"), edited(", latency: ", ",\tlatency:\t"), edited("striped: []", "striped:"),
        "---\n" + edited("\n", "\n\n") + "...\n"}) {
    EXPECT_EQ(from_yaml(plain_text(text)), from_yaml(two_leaves)) << text;
  }
}

TEST(ExplicitForm, ExpandsAliasesAndMergeKeys) {
  const Topology topology = from_yaml(R"(ranks: 3
links:
  - &first {between: [0, 1], bandwidth: &rate 1GB/s, latency: 1us}
  - {between: [1, 2], <<: *first}
  - {between: [2, 0], bandwidth: *rate, latency: 0})");
  EXPECT_THAT(topology.links,
              ElementsAre(Link{0, 1, 1_GBps, 1_us}, Link{1, 2, 1_GBps, 1_us}, Link{2, 0, 1_GBps, 0_us}));
}

TEST(BadFile, IsRefusedWithItsPlaceCauseAndChoices) {
  struct Case {
    std::string_view from, to, message;
  };
  for (const auto& [from, to, message] : std::initializer_list<Case>{
           {"routing:", "route:", "t.yaml:11:1: unknown key 'route'; choose one of: name, "},
           {"count:", "cnt:", "t.yaml:9:63: unknown key 'cnt'; choose one of: between, bandwidth, latency, count"},
           {"striped: []", "Ranks: 4", "t.yaml:12:1: key 'Ranks' is repeated; it is first on line 2"},
           {"25GB/s", "25", "t.yaml:9:41: rate '25' has no unit"},
           {"25GB/s", "0GB/s", "t.yaml:9:41: rate '0GB/s' is zero"},
           {"count: 2", "count: 0", "t.yaml:9:70: count is 0"},
           {"count: 2", "count:2", "t.yaml:9:63: 'count:2' needs a space after its colon"},
           {"latency: 2us, ", "", "t.yaml:9:5: 'latency' is missing"},
           {"ranks: 4", "ranks: 0", "t.yaml:2:8: ranks is 0"},
           {"ranks: 4", "ranks: [4]", "t.yaml:2:8: expected a single value for 'ranks', but found a list"},
           {"ranks: 4", "nodes: 4", "t.yaml:2:1: give either 'ranks', or a 'node'"},
           {"[3, right]", "[4, right]", "t.yaml:8:16: unknown device '4'; choose one of: 0 to 3, left, right"},
           {"[3, right]", "[3, 3]", "t.yaml:8:19: a link can't join '3' to itself"},
           {"[3, right]", "[3]", "t.yaml:8:15: 'between' needs two devices"},
           {"switches: [left,", "switches: [left, Left,", "t.yaml:3:18: two devices are named 'left'"},
           {"switches: [left,", "switches: [left, 7,", "t.yaml:3:18: '7' would be a rank's number"},
           {"ecmp", "best", "t.yaml:11:10: unknown routing 'best'; choose one of: destination, ecmp, adaptive, spray"},
           {"[]", "[[0, left]]", "t.yaml:12:12: '0' is a rank"},
           {"[]", "[[left], [left]]", "t.yaml:12:20: 'left' is already in a striped group"},
           {"striped: []", "addresses: [1]", "t.yaml:12:12: there are 1 addresses"},
           {"striped: []", "devices: [{rank: 1}, {rank: 1}]", "t.yaml:12:22: rank 1 is described twice"},
           {"striped: []", "cut: [0:1]", "t.yaml:12:7: there is no link between 0 and 1"},
           {"striped: []", "---\nranks: 2", "t.yaml:13:1: a second YAML document"},
           {"  - ", "\t- ", "t.yaml:5: this line is indented with a tab"},
           {"[left, right]\n", "[left, right\n", "this is not valid YAML"},
           {two_leaves, "# nothing", "t.yaml: the file is empty"},
           {two_leaves, "hello", "t.yaml:1:1: expected keys and values"},
       }) {
    EXPECT_THAT(loading(edited(from, to)), is_refused_with(message));
  }
}

TEST(Limits, RefuseWhatIsTooLarge) {
  EXPECT_THAT(loading("ranks: 1048577"), is_refused_with("from 1 to 1048576"));
  EXPECT_THAT(loading("extends: fat-tree", {{"leaves", "1048576"}}), is_refused_with("16777216 ranks; the limit"));
  EXPECT_THAT(loading("extends: fat-tree", {{"leaves", "65536"}, {"spines", "65536"}}),
              is_refused_with("links; the limit"));
  EXPECT_THAT(loading("extends: dgx-h100", {{"nodes", "131073"}}),
              is_refused_with("--set nodes=131073", "1048584 ranks"));
  EXPECT_THAT(loading("extends: dgx-h100", {{"nodes", "131072"}, {"nics", "1024"}, {"radix", "4"}}),
              is_refused_with("devices; the limit"));
  EXPECT_THAT(loading("{ranks: 100000, fabric: {shape: full-mesh, bandwidth: 1GB/s, latency: 0}}"),
              is_refused_with("4999950000 links; the limit"));
}

TEST(Limits, RefuseDeepNestingAndAliasGrowth) {
  EXPECT_THAT(loading("name: " + std::string(40, '[') + std::string(40, ']')), is_refused_with("nested deeper"));
  EXPECT_THAT(loading(std::string(200'000, '[')), is_refused_with("nested deeper"));
  EXPECT_THAT(loading("links: &loop [*loop]"), is_refused_with("t.yaml:1:15", "inside the value that it names"));
  std::string laughs = "k0: &a0 ha\n";
  for (int level = 1; level < 10; ++level) {
    laughs += fmt::format("k{0}: &a{0} [{1}, {1}, {1}, {1}, {1}, {1}, {1}, {1}, {1}, {1}]\n", level,
                          fmt::format("*a{}", level - 1));
  }
  EXPECT_THAT(loading(laughs), is_refused_with("aliases grow the file past the limit"));
}

constexpr std::string_view pair = R"(parameters:
  speed: 1GB/s
  back: {default: $speed, description: The second link}
ranks: 2
links:
  - {between: [0, 1], bandwidth: $speed, latency: 0}
  - {between: [1, 0], bandwidth: $back, latency: 0}
)";

TEST(Parameters, TakeTheLastSettingOrTheirDefault) {
  EXPECT_EQ(from_yaml(pair).links[1].bandwidth, 1_GBps);
  EXPECT_EQ(from_yaml(pair, {{"speed", "2GB/s"}, {"Speed", "3GB/s"}}).links[1].bandwidth, 3_GBps);
  const Topology uneven = from_yaml(pair, {{"back", "2GB/s"}});
  EXPECT_EQ(uneven.links[0].bandwidth, 1_GBps);
  EXPECT_EQ(uneven.links[1].bandwidth, 2_GBps);
}

TEST(Parameters, IncludeRoutingAndCostsInAnyFile) {
  const Topology topology = from_yaml(two_leaves, {{"routing", "spray"}, {"alpha", "7us"}, {"reduce_rate", "free"}});
  EXPECT_EQ(topology.routing, Routing::spray);
  EXPECT_EQ(topology.cost, (MachineCost{7_us, Bandwidth::infinite()}));
}

TEST(Parameters, AreRefusedIfUnknownUnusedOrCircular) {
  EXPECT_THAT(
      loading(std::string{pair}, {{"sped", "1GB/s"}}),
      is_refused_with("--set sped=1GB/s: unknown parameter 'sped'; choose one of: speed, back, routing, alpha"));
  EXPECT_THAT(loading(std::string{pair}, {{"speed", "5"}}), is_refused_with("--set speed=5: rate '5' has no unit"));
  EXPECT_THAT(loading("ranks: $n"), is_refused_with("t.yaml:1:8: unknown parameter 'n'"));
  EXPECT_THAT(loading("extends: dgx-h100\nparameters: {node: 4}"),
              is_refused_with("t.yaml:2:14", "never used", "nodes"));
  EXPECT_THAT(loading("ranks: $a\nparameters: {a: $b, b: $a}"), is_refused_with("defined by itself"));
}

TEST(Extends, MergesMapsAndAddsToTheLists) {
  const Topology topology = from_yaml(R"(extends: ascend-910b-cut
parameters: {gpus_per_node: 4}
cost: {alpha: 9us}
cut:
  - 2: 3)");
  EXPECT_EQ(topology.name, "t");
  EXPECT_EQ(topology.rank_count, 4);
  EXPECT_EQ(topology.cost, (MachineCost{9_us, scenario("ascend-910b").cost.reduce_rate}));
  EXPECT_TRUE(link_between(topology, "0", "1").cut);
  EXPECT_TRUE(link_between(topology, "2", "3").cut);
}

TEST(Extends, ChangesRemovesAndAddsNamedRulesOfTheNode) {
  const Topology topology = from_yaml(R"(extends: pcie-8gpu
node:
  links:
    gpus: {bandwidth: 8GB/s}
    sockets:
    bridges: [{between: [gpu0, gpu1], bandwidth: 25GB/s, latency: 0}])");
  EXPECT_EQ(link_between(topology, "gpu2", "pcie1").bandwidth, 8_GBps);
  EXPECT_EQ(link_between(topology, "gpu0", "gpu1").bandwidth, 25_GBps);
  EXPECT_THAT(neighbours(topology, "cpu0"), testing::ElementsAre("node0/pcie0", "node0/pcie1"));
}

TEST(Library, IsIdealUnlessNamed) {
  EXPECT_EQ(from_yaml("ranks: 2\nlibrary: ideal"), from_yaml("ranks: 2"));
  EXPECT_EQ(from_yaml("ranks: 2\nlibrary: NCCL").library, LibraryName::nccl);
  EXPECT_THAT(loading("ranks: 2\nlibrary: mpi"), is_refused_with("t.yaml:2:", "'mpi'; choose one of: ideal, nccl"));
}

TEST(Constants, ComeFromTheFileThenFromSettingsAndAreInherited) {
  const std::vector<Setting> settings{{"LL-rate", "8Gb/s"}};
  const Topology topology = parse_topology("extends: dgx-h100\nconstants: {kernel_time: 9us}", "t.yaml", settings);
  EXPECT_EQ(time_constant(topology, "kernel_time"), 9_us);
  EXPECT_EQ(rate_constant(topology, "ll_rate"), 1_GBps);
  EXPECT_EQ(topology.constants.at("kernel_time").source, "t.yaml");
  EXPECT_EQ(topology.constants.at("simple_rate").source, "dgx-h100.yaml");
}

TEST(Constants, AreRefusedWithTheirPlace) {
  EXPECT_THAT(loading("ranks: 2\nconstants: {kernel_tim: 1us}"), is_refused_with("t.yaml:2:", "kernel_time"));
  EXPECT_THAT(loading("ranks: 2\nconstants: {ll_rate: 5}"), is_refused_with("t.yaml:2:", "unit"));
  EXPECT_THAT(loading("ranks: 2\nconstants: {nic_efficiency: 97}"), is_refused_with("t.yaml:2:", "above 1"));
  EXPECT_THAT(loading("ranks: 2\nlikely: [{span: network, from: 1, most_ranks: 8, low: 1.1, high: 2}]"),
              is_refused_with("t.yaml:2:", "low is at most 1"));
}

TEST(Extends, DropsAReplacedFabricAndItsParameters) {
  const std::string text = "extends: superpod-h100\nfabric: {shape: one-switch, bandwidth: $nic_speed, latency: 1us}";
  EXPECT_EQ(neighbours(from_yaml(text), "switch0").size(), 256);
  EXPECT_THAT(loading(text, {{"radix", "8"}}), is_refused_with("unknown parameter 'radix'"));
}

class Files : public testing::Test {
 protected:
  Files() { std::filesystem::create_directories(folder_); }
  ~Files() override { std::filesystem::remove_all(folder_); }

  std::string save(const std::string& name, std::string_view text) const {
    std::ofstream{folder_ / name} << text;
    return folder_ / name;
  }

 private:
  std::filesystem::path folder_ = fmt::format("{}collsim-topology-{}", testing::TempDir(), getpid());
};

TEST_F(Files, ExtendTheirNeighbours) {
  save("base.yaml", two_leaves);
  EXPECT_EQ(load_topology(save("same.yaml", "name: two-leaves\nextends: base.yaml")), from_yaml(two_leaves));
}

TEST_F(Files, MayNotExtendInACircle) {
  save("b.yaml", "extends: ./a.yaml");
  EXPECT_THAT([&] { load_topology(save("a.yaml", "extends: b.yaml")); }, is_refused_with("b.yaml:1:10", "in a circle"));
}

TEST_F(Files, AreRefusedIfMissingUnreadableOrHuge) {
  EXPECT_THAT([] { load_topology("dgx-h1000"); }, is_refused_with("unknown topology 'dgx-h1000'", "dgx-h100, "));
  EXPECT_THAT([] { load_topology(testing::TempDir()); }, is_refused_with("can't read the file"));
  const std::string sparse = save("huge.yaml", "");
  std::filesystem::resize_file(sparse, (1 << 28) + 1);
  EXPECT_THAT([&] { load_topology(sparse); }, is_refused_with("larger than the limit of 256 MiB"));
}

}  // namespace
}  // namespace collsim
