// Tori, grids, rings, hypercubes and dragonflies.
#include <bit>
#include <map>
#include <utility>

#include "tests/support/matchers.h"
#include "tests/topology/inspect.h"

namespace collsim {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::Pair;
using testing::SizeIs;
using testing::UnorderedElementsAre;

Topology torus(const std::string& dimensions) { return scenario("torus", {{"dimensions", dimensions}}); }
Topology grid(const std::string& dimensions) { return scenario("grid", {{"dimensions", dimensions}}); }

TEST(Torus, HasALinkForEachRankInEachDimensionAndAGridOneFewerALine) {
  EXPECT_THAT(torus("3x4x5").links, SizeIs(3 * 60));
  EXPECT_THAT(grid("3x4x5").links, SizeIs(2 * 4 * 5 + 3 * 3 * 5 + 3 * 4 * 4));
  EXPECT_THAT(scenario("tpu-torus").links, SizeIs(3 * 64));
}

TEST(Torus, NumbersRanksWithTheFirstDimensionFastest) {
  EXPECT_THAT(neighbours(torus("3x4x5"), "0"), UnorderedElementsAre("1", "2", "3", "9", "12", "48"));
  EXPECT_THAT(neighbours(grid("3x4x5"), "0"), UnorderedElementsAre("1", "3", "12"));
}

TEST(Torus, HasOneLinkInALineOfTwoAndNoneInALineOfOne) {
  EXPECT_EQ(torus("2x2x2").links, scenario("hypercube", {{"dimensions", "3"}}).links);
  EXPECT_EQ(torus("1x5x1").links, scenario("ring", {{"ranks", "5"}}).links);
  EXPECT_THAT(torus("1").links, SizeIs(0));
}

TEST(Torus, TakesItsDimensionsAsPeopleWriteThem) {
  for (const char* text : {"3X4", "3 x 4", "3×4", "3,4", "3*4"}) EXPECT_EQ(torus(text), torus("3x4")) << text;
  EXPECT_EQ(from_yaml("fabric: {shape: torus, dimensions: [3, 4], bandwidth: 50GB/s, latency: 1us}").links,
            torus("3x4").links);
  for (const char* text : {"3x", "3x0", "3by4"}) EXPECT_THAT([&] { torus(text); }, is_refused_with("like 4x4x2"));
  EXPECT_THAT([] { torus("1024x1024x2"); }, is_refused_with("limit of 1048576"));
}

TEST(Torus, OfNodesJoinsTheSamePortOfEach) {
  const Topology topology =
      from_yaml("node: {gpus: 2}\nfabric: {shape: torus, dimensions: 3x2, bandwidth: 1GB/s, latency: 0}");
  EXPECT_EQ(topology.rank_count, 2 * 6);
  EXPECT_THAT(neighbours(topology, "node0/gpu1"), UnorderedElementsAre("node1/gpu1", "node2/gpu1", "node3/gpu1"));
}

TEST(RingAndFullMesh, HaveTheirTextbookLinks) {
  for (const int n : {1, 2, 3, 7}) {
    const std::vector<Setting> ranks{{"ranks", std::to_string(n)}};
    EXPECT_THAT(scenario("ring", ranks).links, SizeIs(n > 2 ? n : n - 1));
    EXPECT_THAT(scenario("full-mesh", ranks).links, SizeIs(n * (n - 1) / 2));
  }
}

TEST(Hypercube, JoinsRanksThatDifferInOneBit) {
  const Topology cube = scenario("hypercube", {{"dimensions", "5"}});
  EXPECT_THAT(cube.links, SizeIs(5 * 32 / 2));
  for (const Link& link : cube.links) EXPECT_EQ(std::popcount(static_cast<unsigned>(link.a ^ link.b)), 1);
}

TEST(Dragonfly, JoinsEveryTwoGroupsAlikeWithinItsSwitchesPorts) {
  constexpr int a = 4;  // Switches in a group, ranks on a switch and its global links, as in the paper.
  constexpr int p = 2;
  constexpr int h = 2;
  for (const int groups : {2, 4, 5, a * h + 1}) {
    const Topology fly = scenario("dragonfly", {{"groups", std::to_string(groups)}, {"global_latency", "5us"}});
    const int between_groups = a * h / (groups - 1);
    const int pairs = groups * (groups - 1) / 2;
    EXPECT_EQ(fly.rank_count, groups * a * p);
    EXPECT_THAT(fly.links, SizeIs(groups * a * p + groups * a * (a - 1) / 2 + pairs * between_groups));

    std::map<std::pair<int, int>, int> links_of_pair;
    std::map<DeviceId, int> links_of_switch;
    for (const Link& link : fly.links) {
      if (link.latency != 5_us) continue;
      ++links_of_pair[{(link.a - fly.rank_count) / a, (link.b - fly.rank_count) / a}];
      for (const DeviceId end : {link.a, link.b}) EXPECT_LE(++links_of_switch[end], h);
    }
    EXPECT_THAT(links_of_pair, testing::AllOf(SizeIs(pairs), Each(Pair(testing::_, between_groups))));
  }
}

TEST(Dragonfly, MayBeOneGroupButNotMoreThanItsLinksCanJoin) {
  const Topology fly = scenario("dragonfly", {{"groups", "1"}, {"local_speed", "7GB/s"}});
  EXPECT_THAT(neighbours(fly, "switch1"), ElementsAre("2", "3", "switch0", "switch2", "switch3"));
  EXPECT_EQ(link_between(fly, "switch0", "switch3").bandwidth, 7_GBps);
  EXPECT_THAT([] { scenario("dragonfly", {{"groups", "10"}}); }, is_refused_with("can join only 9"));
}

}  // namespace
}  // namespace collsim
