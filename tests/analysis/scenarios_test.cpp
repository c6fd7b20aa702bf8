// Whole runs on the bundled scenarios.
#include "sim/analysis/run.h"
#include "sim/topology/load.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

using Settings = std::vector<Setting>;

Result first(const std::string& scenario, const Settings& settings, const RunRequest& request) {
  return run(load_topology(scenario, settings), request).front();
}

// Latency is nothing beside the time that this takes.
constexpr Bytes huge = 1024_GiB;

TEST(AllToAll, IsBoundByTheNicsAloneOnRailsOfAnyDepth) {
  const std::vector<std::array<int, 2>> shapes{{2, 64}, {33, 64}, {7, 4}, {16, 4}, {13, 6}, {20, 8}, {24, 16}};
  for (const auto [nodes, radix] : shapes) {
    const Settings settings{{"nodes", std::to_string(nodes)}, {"radix", std::to_string(radix)}};
    const Result result =
        first("dgx-h100", settings, {.collective = Collective::all_to_all, .algorithm = "direct", .sizes = {huge}});
    EXPECT_THAT(result.time, IsCloseTo(huge * (nodes - 1) / nodes / 400_Gbps, 1e-4))
        << nodes << " nodes, radix " << radix;
  }
}

TEST(Ring, GoesRoundTheCutLink) {
  const RunRequest ring{.algorithm = "ring", .sizes = {huge}};
  EXPECT_THAT(first("ascend-910b-cut", {}, ring).time, IsCloseTo(first("ascend-910b", {}, ring).time));
  EXPECT_THAT(first("ascend-910b-cut", {{"reduce_rate", "1e9GB/s"}}, ring).bus_bandwidth, IsCloseTo(28_GBps, 1e-4));
}

TEST(Ring, UsesOneMoreNicWithEachChannel) {
  for (const int channels : {1, 2, 4, 8}) {
    const Result result = first("superpod-h100", {{"nodes", "4"}, {"reduce_rate", "1e9GB/s"}},
                                {.algorithm = "ring", .sizes = {huge}, .channels = channels});
    EXPECT_THAT(result.bus_bandwidth, IsCloseTo(channels * 400_Gbps, 1e-3)) << channels << " channels";
  }
}

// Four steps stay inside a leaf, and two cross uplinks that four ranks share.
TEST(Rabenseifner, PaysForOversubscriptionOnlyInItsFarSteps) {
  const Settings settings{
      {"leaves", "4"}, {"ranks_per_leaf", "16"}, {"spines", "4"}, {"bandwidth", "50GB/s"}, {"latency", "1us"}};
  const Duration expected = 2 * (4 * 2_us + 2 * 4_us + 64_MiB * (15.0 / 16 + 4 * 3.0 / 64) / 50_GBps);
  EXPECT_THAT(first("fat-tree", settings, {.algorithm = "rabenseifner", .sizes = {64_MiB}}).time, IsCloseTo(expected));
}

TEST(Auto, IsTheFastestAtEachSize) {
  const Topology topology = load_topology("fat-tree", Settings{{"leaves", "3"}});
  const std::vector sizes{1_KiB, 1_MiB, 1_GiB};
  const std::vector<Result> chosen = run(topology, {.sizes = sizes});
  for (const char* algorithm : {"ring", "direct", "rabenseifner", "double-binary-tree"}) {
    const std::vector<Result> results = run(topology, {.algorithm = algorithm, .sizes = sizes});
    for (std::size_t index = 0; index < sizes.size(); ++index) EXPECT_LE(chosen[index].time, results[index].time);
  }
}

TEST(Run, RefusesAnUnknownAlgorithmWithTheChoices) {
  EXPECT_THAT([] { first("dgx-h100", {}, {.algorithm = "rong", .sizes = {1_KiB}}); },
              is_refused_with("'rong'", "ring, ", "auto"));
}

}  // namespace
}  // namespace collsim
