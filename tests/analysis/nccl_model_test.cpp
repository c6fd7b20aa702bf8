// NCCL's costs against formulas, and how analysis uses a library.
#include <sstream>

#include "sim/analysis/compare.h"
#include "sim/analysis/explain/explain.h"
#include "sim/analysis/fit/fit.h"
#include "sim/analysis/run.h"
#include "sim/topology/faults.h"
#include "sim/topology/load.h"
#include "sim/topology/write.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

using Settings = std::vector<Setting>;

/// Round figures, so that the tests don't move with the fit.
Topology h100(const Settings& more = {}) {
  Settings settings{{"kernel_time", "5us"},     {"launch_time", "6us"},       {"ll_overhead", "0.5us"},
                    {"ll_rate", "10GB/s"},      {"simple_rate", "20GB/s"},    {"copy_rate", "40GB/s"},
                    {"simple_overhead", "2us"}, {"nvlink_efficiency", "0.8"}, {"nic_efficiency", "0.95"}};
  settings.insert(settings.end(), more.begin(), more.end());
  return load_topology("dgx-h100", settings);
}

Result first(const Topology& topology, const RunRequest& request) { return run(topology, request).front(); }

TEST(NcclModel, ASmallRingPaysForEachStepAndTheClosingReceive) {
  const Bytes chunk = 8_KiB / 8;
  const Duration step = 500_ns + 2 * 250_ns + chunk / 10_GBps;
  const Result result = first(h100(), {.sizes = {8_KiB}});
  EXPECT_EQ(std::tie(result.algorithm, result.protocol, result.channels), std::tuple("ring", "LL", 1));
  EXPECT_THAT(result.time, IsCloseTo(5_us + 14 * step + 500_ns + chunk / 10_GBps));
}

TEST(NcclModel, OneThreadLaunchesOnEachGpuInTurn) {
  EXPECT_THAT(first(h100(), {.sizes = {8_B}, .library = {.launch = LaunchMode::one_thread_many}}).time,
              IsCloseTo(8 * 6_us));
}

TEST(NcclModel, OnlyOldReleasesStartTheirBlocksInTurn) {
  const auto time_under = [](const std::string& version) {
    const RunRequest request{.sizes = {128_KiB},
                             .library = {.version = version, .launch = LaunchMode::one_thread_many}};
    const Result result = first(h100({{"channel_launch_time", "2us"}}), request);
    EXPECT_EQ(result.channels, 4);
    return result.time;
  };
  EXPECT_THAT(time_under("2.8"), IsCloseTo(8 * 6_us + 3 * 2_us));
  EXPECT_THAT(time_under(""), IsCloseTo(8 * 6_us + 3 * 2_us));
  EXPECT_THAT(time_under("2.18"), IsCloseTo(8 * 6_us));
}

TEST(NcclModel, ARingOverManyNodesWaitsForLateProxiesAtEveryStep) {
  const auto time_with = [](const std::string& post_overhead) {
    const RunRequest request{
        .collective = Collective::all_gather, .sizes = {32_KiB}, .library = {.environment = {"NCCL_PROTO=Simple"}}};
    return first(h100({{"nodes", "4"}, {"post_overhead", post_overhead}}), request).time;
  };
  // The slowest block makes 31 hops, of which 4 are posted to a proxy; each waits for (4 - 2) / 4 of a posting.
  EXPECT_THAT(time_with("4us") - time_with("2us"), IsCloseTo(2_us * (4 + 31 * 0.5), 0.01));
}

TEST(NcclModel, NvlsCopiesForEightHeadsAtATime) {
  const auto stages_on = [](const std::string& nodes) {
    const auto time_with = [&](const std::string& latency) {
      const Topology rack = load_topology("gb200-nvl72", Settings{{"nodes", nodes}, {"nvls_latency", latency}});
      return first(rack, {.algorithm = "nvls", .sizes = {1_KiB}}).time;
    };
    return (time_with("6us") - time_with("5us")) / 1_us;
  };
  // A copy in, a sum, a multicast and a copy out.
  EXPECT_NEAR(stages_on("2"), 1 + 2 + 1, 1e-6);
  EXPECT_NEAR(stages_on("6"), 3 + 2 + 3, 1e-6);
}

TEST(NcclModel, FlagsTakeTheirShareOfTheLinks) {
  const Topology links_alone = h100({{"ll_rate", "1e6GB/s"},
                                     {"ll128_rate", "1e6GB/s"},
                                     {"copy_rate", "1e6GB/s"},
                                     {"ll_overhead", "0"},
                                     {"ll128_overhead", "0"},
                                     {"nvlink_latency", "0"}});
  const auto with = [&](const std::string& protocol) {
    return first(links_alone,
                 {.algorithm = "ring", .sizes = {1_GiB}, .library = {.environment = {"NCCL_PROTO=" + protocol}}})
        .bus_bandwidth;
  };
  EXPECT_THAT(with("LL"), IsCloseTo(450_GBps * 0.8 / 2, 0.002));
  EXPECT_THAT(with("LL128"), IsCloseTo(450_GBps * 0.8 * 15 / 16, 0.002));
}

TEST(NcclModel, FewChannelsAreLimitedByTheirThreadBlocks) {
  // A block sends 14 chunks of 2 MiB a loop, in 28 slices, and copies one.
  const Duration loop = 28 * (2_us + 2 * 250_ns + 1_MiB / 20_GBps) + 2_MiB / 40_GBps;
  EXPECT_THAT(first(h100(), {.algorithm = "ring", .sizes = {8_GiB}, .channels = 2}).time, IsCloseTo(256 * loop, 0.01));
}

TEST(NcclModel, TheBufferLimitsALongLink) {
  // 4 MiB on each of 4 channels is in flight for the 2 ms from one NIC to the other.
  const Topology far = h100({{"nodes", "2"}, {"gpus_per_node", "1"}, {"nic_latency", "1ms"}});
  const Result result = first(
      far, {.collective = Collective::broadcast, .sizes = {1_GiB}, .library = {.environment = {"NCCL_PROTO=Simple"}}});
  EXPECT_THAT(result.algorithm_bandwidth, IsCloseTo(4 * 4_MiB / 2_ms, 0.05));
}

TEST(NcclModel, EachTcpStreamCarriesItsOwnRate) {
  const Topology sockets =
      h100({{"nodes", "2"}, {"gpus_per_node", "1"}, {"fabric", "tcp"}, {"tcp_stream_rate", "0.1GB/s"}});
  for (const int streams : {1, 4}) {
    const Result result =
        first(sockets, {.algorithm = "ring",
                        .sizes = {4_GiB},
                        .library = {.environment = {"NCCL_NSOCKS_PERTHREAD=" + std::to_string(streams)}}});
    EXPECT_THAT(result.bus_bandwidth, IsCloseTo(0.1 * 1_GBps * streams, 0.05));
    EXPECT_EQ(result.likely->unmeasured, "TCP");
  }
}

TEST(NcclModel, WithoutGpuDirectDataCrossesTheHostsMemory) {
  const Topology topology = h100({{"nodes", "2"}, {"host_memory_rate", "20GB/s"}});
  const RunRequest request{
      .algorithm = "ring", .sizes = {4_GiB}, .library = {.environment = {"NCCL_NET_GDR_LEVEL=LOC"}}};
  // Two CPUs each write and read what leaves the node, and what enters it.
  EXPECT_THAT(first(topology, request).bus_bandwidth, IsCloseTo(2 * 20_GBps / 4, 0.05));
}

TEST(NcclModel, ATreeThroughHostMemoryHasHalfOfABlockForEachWay) {
  const Topology topology = h100({{"gpus_per_node", "3"}, {"host_read_rate", "5GB/s"}});
  const RunRequest request{
      .algorithm = "tree", .sizes = {4_GiB}, .channels = 1, .library = {.environment = {"NCCL_P2P_DISABLE=1"}}};
  const Bandwidth of_a_block = 1_B / (1_B / 20_GBps + 1_B / 5_GBps);
  EXPECT_THAT(first(topology, request).algorithm_bandwidth, IsCloseTo(of_a_block / 2, 0.02));
}

TEST(NcclModel, PxnKeepsAnAllToAllOffTheSpines) {
  const Topology thin = h100({{"nodes", "2"}, {"spine_speed", "1Gb/s"}});
  RunRequest request{.collective = Collective::all_to_all, .sizes = {256_MiB}};
  const Duration on_rails = first(thin, request).time;
  EXPECT_THAT(on_rails, IsCloseTo(first(h100({{"nodes", "2"}}), request).time));
  request.library.environment = {"NCCL_PXN_DISABLE=1"};
  EXPECT_GT(first(thin, request).time, 10 * on_rails);
}

TEST(NcclModel, NothingBeatsTheBoundAndEveryTimeIsInItsLikelyRange) {
  std::vector<Topology> machines{h100({{"nodes", "2"}, {"gpus_per_node", "3"}, {"alpha", "1ms"}, {"sharp", "true"}}),
                                 h100({{"nodes", "2"}, {"gpus_per_node", "2"}, {"nic_latency", "1ms"}}),
                                 load_topology("dgx1-v100"), load_topology("pcie-8gpu"), load_topology("ring")};
  Faults{machines[2]}.cut("0:3", {});
  for (const Topology& topology : machines) {
    for (const auto& [name, collective] : collective_names) {
      const RunRequest request{.collective = collective,
                               .sizes = {8_B, 16_MiB},
                               .library = {LibraryName::nccl},
                               .options = {.is_quiet = true}};
      for (const std::vector<Result>& field : compare(topology, request).by_size) {
        EXPECT_EQ(std::ranges::count(field, true, &Result::is_chosen), 1);
        for (const Result& result : field) {
          SCOPED_TRACE(topology.name + ' ' + result.collective + ' ' + result.algorithm);
          EXPECT_LE(result.bound, result.likely->low);
          EXPECT_LE(result.likely->low, result.time);
          EXPECT_LT(result.time, result.likely->high);
        }
      }
    }
  }
}

TEST(NcclModel, FastestIsTheWinnerOfCompareAndAutoItsChoice) {
  const Topology topology = h100({{"nodes", "2"}});
  RunRequest request{.sizes = {256_KiB}};
  const std::vector<Result> field = compare(topology, request).by_size.front();
  EXPECT_EQ(first(topology, request).time, std::ranges::find(field, true, &Result::is_chosen)->time);
  request.algorithm = "fastest";
  EXPECT_EQ(first(topology, request).time, fastest_of(field).time);
}

TEST(NcclModel, ShortcutsAgreeWithEveryEvent) {
  for (const char* algorithm : {"ring", "tree", "nvls-tree"}) {
    RunRequest request{.algorithm = algorithm, .sizes = {256_MiB}, .options = {.least_transfers_cut_short = 0}};
    const Result quick = first(h100({{"nodes", "4"}}), request);
    request.options.exact = true;
    EXPECT_THAT(quick.shortcuts, testing::Contains("fold"));
    EXPECT_THAT(quick.time, IsCloseTo(first(h100({{"nodes", "4"}}), request).time, 0.005)) << algorithm;
  }
}

TEST(NcclModel, TheExportedMachineGivesTheSameResult) {
  const Topology original = h100({{"nodes", "2"}});
  std::ostringstream yaml;
  write_yaml(original, yaml);
  const Result again = first(parse_topology(yaml.str(), "t.yaml"), {.sizes = {1_MiB}});
  const Result result = first(original, {.sizes = {1_MiB}});
  EXPECT_EQ(std::tie(again.library, again.time, again.likely->high),
            std::tie("nccl", result.time, result.likely->high));
}

TEST(NcclModel, ExplainsOneCallOfAChain) {
  const Explanation explanation = explain(h100(), {.collective = Collective::broadcast, .sizes = {64_MiB}}).front();
  EXPECT_THAT(explanation.split.total(), IsCloseTo(explanation.result.time));
  EXPECT_THAT(explanation.tiers.front().busiest_use, testing::AllOf(testing::Gt(0.8), testing::Le(1)));
  EXPECT_THAT(explanation.library_log, testing::Contains(testing::HasSubstr("Channel 00/24")));
}

TEST(Fit, RecoversTheConstantsThatMadeTheTimesDespiteAnOutlier) {
  const RunRequest request{.algorithm = "ring", .sizes = {8_B, 1_KiB, 16_KiB, 256_KiB, 64_MiB, 256_MiB, 1_GiB}};
  std::vector<Duration> times;
  for (const Result& result : run(h100({{"ll_overhead", "1.5us"}, {"nvlink_efficiency", "0.6"}}), request))
    times.push_back(result.time);
  times[1] = times[1] * 3;

  Curve curve{h100(), request, times};
  const auto unknown = [&](const std::string& name) {
    const Constant& start = curve.topology().constants.at(name);
    return Unknown{name, start.source, start.value, start.value};
  };
  const std::array curves{&curve};
  const std::vector<Unknown> found =
      fit(curves, {unknown("ll_overhead"), unknown("nvlink_efficiency"), unknown("launch_time")});
  EXPECT_THAT(Duration{found[0].value}, IsCloseTo(1500_ns, 0.03));
  EXPECT_NEAR(found[1].value, 0.6, 0.01);
  EXPECT_THAT(Duration{found[2].value}, IsCloseTo(6_us));  // The times say nothing of it.
}

TEST(Fit, StopsWhenItIsToldTo) {
  Progress progress;
  Curve curve{h100(), {.sizes = {1_MiB}, .options = {.progress = &progress}}, {100_us}};
  const std::array curves{&curve};
  progress.stop();
  EXPECT_THROW(fit(curves, unknowns_of(curves)), Interrupted);
}

}  // namespace
}  // namespace collsim
