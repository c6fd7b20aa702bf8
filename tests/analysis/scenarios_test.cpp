// Whole runs on the bundled scenarios, under `ideal`.
#include "sim/analysis/run.h"
#include "sim/topology/load.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

using Settings = std::vector<Setting>;

Result first(const std::string& scenario, const Settings& settings, RunRequest request) {
  request.library.name = LibraryName::ideal;
  return run(load_topology(scenario, settings), request).front();
}

// Latency is nothing beside the time that this takes.
constexpr Bytes huge = 1024_GiB;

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

TEST(MultiRing, UsesEveryLinkOfAMeshAndEveryNicOfANode) {
  const RunRequest request{.algorithm = "multi-ring", .sizes = {huge}};
  EXPECT_THAT(first("ascend-910b", {{"reduce_rate", "free"}}, request).bus_bandwidth, IsCloseTo(7 * 28_GBps, 1e-4));
  EXPECT_THAT(first("dgx1-v100", {{"reduce_rate", "free"}}, request).bus_bandwidth, IsCloseTo(6 * 25_GBps, 1e-4));
  EXPECT_THAT(first("dgx-h100", {{"nodes", "4"}, {"reduce_rate", "free"}}, request).bus_bandwidth,
              IsCloseTo(8 * 400_Gbps, 1e-3));
}

TEST(Torus, KeepsAllOfARanksLinksBusy) {
  const Settings settings{{"dimensions", "4x4x4"}, {"bandwidth", "50GB/s"}};
  EXPECT_THAT(first("torus", settings, {.algorithm = "torus", .sizes = {huge}}).bus_bandwidth,
              IsCloseTo(6 * 50_GBps, 1e-4));
}

TEST(Collnet, SendsTheBufferOutOfEachNodeOnce) {
  const Settings settings{{"nodes", "4"}, {"sharp", "true"}, {"nvlink_speed", "250GB/s"}, {"reduce_rate", "free"}};
  EXPECT_THAT(first("dgx-h100", settings, {.algorithm = "collnet", .sizes = {huge}}).algorithm_bandwidth,
              IsCloseTo(8 * 400_Gbps, 0.02));
}

// In this order every hop leaves its leaf, and the 16 ranks of a leaf share its one uplink.
TEST(Ring, PaysForAnOrderThatIgnoresTheTopology) {
  RunRequest request{.algorithm = "ring", .sizes = {huge}, .participants = {.groups = {{}}}};
  for (Rank rank = 0; rank < 32; ++rank) request.participants.groups[0].push_back(rank / 2 + rank % 2 * 16);
  const Settings settings{{"leaves", "2"}, {"ranks_per_leaf", "16"}, {"spines", "1"}, {"bandwidth", "50GB/s"}};
  EXPECT_THAT(first("fat-tree", settings, request).bus_bandwidth, IsCloseTo(50_GBps, 1e-4));
  request.participants.keeps_order = true;
  EXPECT_THAT(first("fat-tree", settings, request).bus_bandwidth, IsCloseTo(50_GBps / 16, 1e-4));
}

TEST(Run, RefusesAnAlgorithmThatDoesNotApplyWithThoseThatDo) {
  EXPECT_THAT([] { first("dgx-a100", {}, {.algorithm = "nvls", .sizes = {1_KiB}}); },
              is_refused_with("nvls does not apply", "switches that can sum", "choose one of: ring, "));
}

TEST(Run, RefusesARootOutsideTheGroup) {
  EXPECT_THAT([] { first("dgx-h100", {}, {.collective = Collective::broadcast, .sizes = {1_KiB}, .root = 8}); },
              is_refused_with("from 0 to 7"));
}

TEST(Run, RefusesAnUnknownAlgorithmWithTheChoices) {
  EXPECT_THAT([] { first("dgx-h100", {}, {.algorithm = "rong", .sizes = {1_KiB}}); },
              is_refused_with("'rong'", "ring, "));
}

}  // namespace
}  // namespace collsim
