// Whole runs under HCCL, against formulas and published measurements.
#include "sim/analysis/compare.h"
#include "sim/analysis/run.h"
#include "sim/topology/load.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

using enum Collective;
using Settings = std::vector<Setting>;

// Round figures, so that the formulas don't move with a fit.
constexpr Duration start = 30_us;
constexpr Duration step = 40_us;
constexpr Duration rdma_step = 60_us;
constexpr Bandwidth on_chip = 700_GBps;
constexpr Bandwidth one_way = 21_GBps;
constexpr Bandwidth both_ways = one_way * 0.9;
constexpr Bandwidth adding = both_ways * 0.8;
constexpr Bandwidth port = 25_GBps;

Topology plain_ascend(int nodes = 1, const std::string& scenario = "ascend-910b") {
  return load_topology(scenario, Settings{{"nodes", std::to_string(nodes)},
                                          {"hccs_latency", "0"},
                                          {"nic_latency", "0"},
                                          {"hccl_launch_time", "120us"},
                                          {"hccl_start_time", "30us"},
                                          {"hccl_step_time", "40us"},
                                          {"hccl_rdma_step_time", "60us"},
                                          {"hccl_copy_rate", "700GB/s"},
                                          {"hccs_efficiency", "0.75"},
                                          {"hccs_duplex_share", "0.9"},
                                          {"hccs_reduce_share", "0.8"},
                                          {"nic_efficiency", "1"}});
}

Result result_of(const Topology& topology, Collective collective, Bytes size, std::vector<std::string> environment = {},
                 const std::string& algorithm = "auto") {
  return run(topology, {.collective = collective,
                        .algorithm = algorithm,
                        .sizes = {size},
                        .library = {.environment = std::move(environment)}})
      .front();
}

TEST(Hccl, MeshAddsUpItsCopiesAndPhases) {
  constexpr Bytes size = 128_MiB;
  constexpr Bytes block = size / 8;
  const auto time = [](Collective collective) { return result_of(plain_ascend(), collective, 128_MiB).time - start; };
  EXPECT_THAT(time(all_gather), IsCloseTo(step + block / on_chip + block / both_ways));
  EXPECT_THAT(time(reduce_scatter), IsCloseTo(step + 2 * block / on_chip + block / adding));
  EXPECT_THAT(time(all_reduce), IsCloseTo(2 * step + 2 * block / on_chip + block / adding + block / both_ways));
  EXPECT_THAT(time(all_to_all), IsCloseTo(step + (size + block) / on_chip + block / both_ways));
  EXPECT_THAT(time(reduce), IsCloseTo(2 * step + 2 * size / on_chip + block / adding + block / one_way));
  EXPECT_THAT(time(broadcast), IsCloseTo(2 * step + size / on_chip + block / one_way + block / both_ways));
}

TEST(Hccl, HostSetsAFloorUnderSmallCalls) {
  for (const Bytes size : {8_B, 1_KiB, 1_MiB})
    EXPECT_THAT(result_of(plain_ascend(), all_to_all, size).time, IsCloseTo(120_us));
  EXPECT_LT(result_of(plain_ascend(), all_to_all, 1_KiB, {"HCCL_OP_EXPANSION_MODE=AIV"}).time, 120_us);
}

TEST(Hccl, EachRoundOfTheBufferCostsItsSteps) {
  const auto time = [](const char* buffer) { return result_of(plain_ascend(), all_reduce, 8_GiB, {buffer}).time; };
  EXPECT_THAT(time("HCCL_BUFFSIZE=256") - time("HCCL_BUFFSIZE=1024"), IsCloseTo(3 * 2 * step, 1e-6));
}

TEST(Hccl, DeterministicSumsAreAddedOnTheChip) {
  constexpr Bytes block = 16_MiB;
  EXPECT_THAT(result_of(plain_ascend(), reduce_scatter, 8 * block, {"HCCL_DETERMINISTIC=true"}).time,
              IsCloseTo(start + step + block / both_ways + (2 + 7) * block / on_chip));
}

TEST(Hccl, AllReduceAlongRailsTakesEachAlgorithmsSteps) {
  constexpr Bytes size = 64_MiB;
  constexpr Bytes block = size / 8;
  const Duration in_nodes = start + 2 * step + 2 * size / on_chip + block / adding + block / both_ways;
  for (const auto& [name, steps] : {std::pair{"ring", 7}, {"H-D_R", 3}, {"NHR", 3}, {"NB", 3}}) {
    EXPECT_THAT(result_of(plain_ascend(8), all_reduce, size, {std::string{"HCCL_ALGO=level0:NA;level1:"} + name}).time,
                IsCloseTo(in_nodes + 2 * (steps * rdma_step + block * 7 / 8 / port)))
        << name;
  }
}

TEST(Hccl, PipelineStepsCostTheSlowerOfRailAndMesh) {
  for (const Bytes block : {64_KiB, 16_MiB}) {
    const Duration mesh = step + block / both_ways;
    const Result result = result_of(plain_ascend(4), all_gather, 32 * block);
    EXPECT_THAT(result.time,
                IsCloseTo(start + 4 * block / on_chip + 3 * std::max(mesh, rdma_step + block / port) + mesh));
    EXPECT_EQ(result.likely.value().unmeasured, "this machine across the network");
  }
}

TEST(Hccl, UnevenAllToAllWaitsForItsLargestBlock) {
  SizeMatrix matrix{8, std::vector(64, 1_MiB)};
  matrix.sizes[1] = 9_MiB;
  const Result result = run(plain_ascend(), {.collective = all_to_all, .sizes = {16_MiB}, .matrix = matrix}).front();
  EXPECT_THAT(result.time, IsCloseTo(start + step + 18_MiB / on_chip + 9_MiB / both_ways));
}

TEST(Hccl, CutMeshTakesTheFastestOfOurs) {
  const Topology cut = plain_ascend(1, "ascend-910b-cut");
  const Result chosen = result_of(cut, all_reduce, 1_GiB);
  EXPECT_FALSE(chosen.is_librarys);
  EXPECT_EQ(chosen.library, "hccl");
  std::vector<Result> built_in = compare(cut, {.sizes = {1_GiB}}).by_size.front();
  std::erase_if(built_in, [](const Result& result) { return result.algorithm == "synthesized"; });
  EXPECT_THAT(chosen.time, IsCloseTo(fastest_of(built_in).time));
  EXPECT_GT(chosen.time, result_of(plain_ascend(), all_reduce, 1_GiB).time);
}

TEST(Hccl, NeverBeatsTheBoundOnAnyTopology) {
  for (const Topology& topology : {plain_ascend(), plain_ascend(3), plain_ascend(2, "ascend-910b-cut"),
                                   load_topology("dgx-h100"), load_topology("ring")}) {
    for (const auto& [name, collective] : collective_names) {
      const RunRequest request{.collective = collective,
                               .algorithm = "fastest",
                               .sizes = {1_KiB, 1_GiB},
                               .library = {.name = LibraryName::hccl}};
      for (const std::vector<Result>& field : compare(topology, request).by_size) {
        for (const Result& result : field)
          EXPECT_GE(result.time, result.bound) << name << " by " << result.algorithm << " on " << topology.name;
      }
    }
  }
}

// Profiler traces of 2 GiB on a 910B3 node, from github.com/zzudongxiang/ascend.cl. They are among the fit's points.
TEST(Hccl, BundledConstantsMatchProfilerTraces) {
  const std::vector<std::pair<Collective, Duration>> traces{{all_reduce, 29'649_us},     {all_gather, 14'355_us},
                                                            {reduce_scatter, 15'758_us}, {all_to_all, 17'592_us},
                                                            {broadcast, 30'111_us},      {reduce, 33'980_us}};
  for (const auto& [collective, time] : traces) {
    EXPECT_THAT(result_of(load_topology("ascend-910b"), collective, 2_GiB, {"HCCL_BUFFSIZE=2048"}).time,
                IsCloseTo(time, 0.03));
  }
}

}  // namespace
}  // namespace collsim
