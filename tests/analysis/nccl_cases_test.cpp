// Questions from NCCL's public threads, with their answers. The constants were fitted to none of them.
#include "sim/analysis/run.h"
#include "sim/topology/faults.h"
#include "sim/topology/load.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

using Settings = std::vector<Setting>;
using Variables = std::vector<std::string>;

const Variables ring{"NCCL_ALGO=Ring"};
const Variables tree{"NCCL_ALGO=Tree"};

Topology cluster(const std::string& machine, int nodes, Settings settings = {}) {
  settings.push_back({"nodes", std::to_string(nodes)});
  return load_topology(machine, settings);
}

Result all_reduce(const Topology& topology, Bytes size, const Variables& variables = {}) {
  return run(topology, {.sizes = {size}, .library = {.environment = variables}}).front();
}

Bandwidth busbw(const Topology& topology, Bytes size, const Variables& variables = {}) {
  return all_reduce(topology, size, variables).bus_bandwidth;
}

auto is_between(Bandwidth low, Bandwidth high) { return testing::AllOf(testing::Ge(low), testing::Le(high)); }

// github.com/NVIDIA/nccl-tests/issues/119
TEST(NcclCases, ThreeHealthyNodesFillTheirFourNics) {
  EXPECT_THAT(busbw(cluster("dgx-a100", 3, {{"nics", "4"}}), 127_MiB), IsCloseTo(96_GBps, 0.05));
}

// github.com/NVIDIA/nccl/issues/812
TEST(NcclCases, OnTwoNodesTheTreeSeemsToBeatTheWire) {
  const Topology one_nic = cluster("dgx-a100", 2, {{"nics", "1"}, {"nic_speed", "100Gb/s"}});
  EXPECT_THAT(busbw(one_nic, 4_GiB, ring), IsCloseTo(12_GBps, 0.05));
  EXPECT_THAT(busbw(one_nic, 4_GiB, tree), IsCloseTo(22.5 * 1_GBps, 0.10));
  const Topology eight_nics = cluster("dgx-a100", 2, {{"nic_speed", "100Gb/s"}});
  const Bandwidth by_ring = busbw(eight_nics, 4_GiB, ring);
  EXPECT_THAT(by_ring, IsCloseTo(96_GBps, 0.05));
  EXPECT_THAT(busbw(eight_nics, 4_GiB, tree), is_between(by_ring, by_ring * 1.875));
}

// github.com/NVIDIA/nccl/issues/1368
TEST(NcclCases, OnFiveNodesTheTreeLoses) {
  const Topology topology = cluster("dgx-h100", 5, {{"nics", "4"}, {"fabric", "roce"}});
  EXPECT_THAT(busbw(topology, 1_GiB, ring), IsCloseTo(190_GBps, 0.05));
  EXPECT_THAT(busbw(topology, 1_GiB, tree), IsCloseTo(150_GBps, 0.15));
  EXPECT_THAT(all_reduce(topology, 1_MiB, ring).time, IsCloseTo(355_us, 0.30));
}

// github.com/NVIDIA/nccl-tests/issues/130
TEST(NcclCases, AllToAllFollowsFromTheNicRate) {
  const RunRequest request{.collective = Collective::all_to_all, .sizes = {8_GiB}};
  for (const int nodes : {2, 4, 16}) {
    const double n = 8 * nodes;
    EXPECT_THAT(run(cluster("dgx-h100", nodes), request).front().bus_bandwidth,
                IsCloseTo(48_GBps * (n - 1) / (n - 8), 0.15));
  }
  EXPECT_THAT(run(cluster("dgx-h100", 4, {{"gpus_per_node", "1"}}), request).front().bus_bandwidth,
              IsCloseTo(48_GBps, 0.15));
}

// github.com/NVIDIA/nccl-tests/issues/212
TEST(NcclCases, OneH100NodePeaksBelowItsLineRateAndAboveIt) {
  EXPECT_THAT(busbw(cluster("dgx-h100", 1), 8_GiB, ring), IsCloseTo(370_GBps, 0.04));
  const Result usual = all_reduce(cluster("dgx-h100", 1), 8_GiB);
  EXPECT_EQ(usual.algorithm, "nvls");
  EXPECT_THAT(usual.bus_bandwidth, IsCloseTo(480_GBps, 0.04));
}

// github.com/NVIDIA/nccl-tests/issues/123
TEST(NcclCases, ATinyAllReduceFromOneThreadGrowsWithTheGpus) {
  const RunRequest request{
      .sizes = {8_B, 128_B},
      .library = {.launch = LaunchMode::one_thread_many, .environment = {"NCCL_ALGO=Ring", "NCCL_MAX_NCHANNELS=1"}}};
  int gpus = 2;
  Duration before;
  for (const double microseconds : {10.0, 13.8, 16.9, 20.8, 25.2, 29.5, 33.7}) {
    const std::vector<Result> results =
        run(cluster("dgx-a100", 1, {{"gpus_per_node", std::to_string(gpus++)}}), request);
    for (const Result& result : results) EXPECT_THAT(result.time, IsCloseTo(1_us * microseconds, 0.25));
    EXPECT_GT(results.front().time, std::exchange(before, results.front().time));
  }
}

// github.com/NVIDIA/nccl-tests/issues/232
TEST(NcclCases, OneGpuCannotFillFourNics) {
  const Topology topology = cluster("dgx-h100", 2, {{"gpus_per_node", "1"}, {"nics", "4"}});
  EXPECT_THAT(busbw(topology, 16_GiB, tree), is_between(42_GBps, 52_GBps));
  EXPECT_THAT(busbw(topology, 32_MiB, tree), IsCloseTo(41.3 * 1_GBps, 0.15));
}

// github.com/NVIDIA/nccl-tests/issues/178
TEST(NcclCases, AThirdGpuWithoutNvlinkMakesItTenTimesSlower) {
  const Topology bridged = parse_topology(R"(
extends: dgx-a100
node:
  nvswitches:
  links:
    scale_up:
      - &bridge {between: [gpu0, gpu1], count: 12, kind: nvlink, bandwidth: $nvlink_speed, latency: $nvlink_latency}
      - {<<: *bridge, between: [gpu2, gpu3]}
      - {<<: *bridge, between: [gpu4, gpu5]}
      - {<<: *bridge, between: [gpu6, gpu7]}
)",
                                          "bridged.yaml");
  const auto among = [&](const std::vector<Rank>& ranks) {
    return run(bridged, {.sizes = {8_GiB}, .participants = {{ranks}}}).front().bus_bandwidth;
  };
  EXPECT_THAT(among({0, 1}), IsCloseTo(208_GBps, 0.15));
  EXPECT_THAT(among({0, 1, 2}), IsCloseTo(20_GBps, 0.25));
}

// github.com/NVIDIA/nccl-tests/issues/106
TEST(NcclCases, OneSlowNicHalvesTheRing) {
  Topology topology = cluster("dgx-a100", 2, {{"nic_speed", "100Gb/s"}});
  EXPECT_THAT(busbw(topology, 2_GiB, ring), is_between(85_GBps, 98_GBps));
  for (int nic = 0; nic < 8; ++nic) {
    Faults{topology}.degrade("node1/nic" + std::to_string(nic) + "=0.5", {});
    if (nic % 7 != 0) continue;
    EXPECT_THAT(busbw(topology, 2_GiB, ring), IsCloseTo(49.3 * 1_GBps, 0.06)) << nic + 1 << " slow NICs";
  }
}

TEST(NcclCases, H100NodesReachTheCommonlyQuotedBusBandwidths) {
  const auto four_nics = [](const std::string& fabric, const std::string& speed) {
    return busbw(cluster("dgx-h100", 4, {{"nics", "4"}, {"fabric", fabric}, {"nic_speed", speed}}), 1_GiB, ring);
  };
  EXPECT_THAT(busbw(cluster("dgx-h100", 1), 1_GiB), IsCloseTo(470_GBps, 0.15));
  EXPECT_THAT(four_nics("roce", "200Gb/s"), IsCloseTo(90_GBps, 0.15));
  EXPECT_THAT(four_nics("roce", "400Gb/s"), IsCloseTo(180_GBps, 0.15));
  EXPECT_THAT(four_nics("infiniband", "400Gb/s"), IsCloseTo(190_GBps, 0.15));
  EXPECT_THAT(busbw(cluster("dgx-h100", 1), 1_GiB, {"NCCL_P2P_DISABLE=1", "NCCL_NVLS_ENABLE=0"}),
              is_between(20_GBps, 45_GBps));
  EXPECT_LT(four_nics("tcp", "400Gb/s"), 190_GBps / 4);
}

}  // namespace
}  // namespace collsim
