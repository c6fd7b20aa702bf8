// Questions that users have asked in public, with their answers.
#include <numeric>

#include "sim/analysis/compare.h"
#include "sim/analysis/run.h"
#include "sim/topology/load.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

using Settings = std::vector<Setting>;

// https://github.com/ROCm/rccl/issues/1210: among n GPUs of a full mesh, each can use only n - 1 of its links.
TEST(Cases, PartOfAFullMeshHasOnlyItsOwnLinks) {
  for (const int n : {2, 4, 8}) {
    RunRequest request{
        .collective = Collective::all_gather, .sizes = {8_GiB}, .participants = {{std::vector<Rank>(n)}}};
    std::iota(request.participants.groups[0].begin(), request.participants.groups[0].end(), 0);
    const Topology mesh = full_mesh(8, 48_GBps, 1_us);
    const Result best = run(mesh, request).front();
    EXPECT_THAT(best.bus_bandwidth, IsCloseTo((n - 1) * 48_GBps, 0.02));
    EXPECT_THAT(8_GiB * (n - 1) / n / best.bound, IsCloseTo((n - 1) * 48_GBps));
    request.algorithm = "ring";
    EXPECT_THAT(run(mesh, request).front().bus_bandwidth, IsCloseTo(48_GBps, 0.02));
  }
}

// https://github.com/astra-sim/astra-sim/issues/296: either way, each rank pushes 2 × 7/8 of the buffer through its
// link.
TEST(Cases, RingAndDirectTieOnOneSwitch) {
  for (const int pieces : {1, 8}) {
    const RunRequest request{.algorithm = "ring,direct", .sizes = {100'000'000_B}, .channels = pieces};
    const Comparison comparison = compare(star(8, 50_GBps, 10_ns), request);
    ASSERT_EQ(comparison.by_size.front().size(), 2);
    for (const Result& result : comparison.by_size.front()) EXPECT_THAT(result.time, IsCloseTo(3500_us, 0.01));
  }
}

// https://github.com/aliyun/SimAI/issues/67: 62 steps of 336 us each hardly notice 4 us more.
TEST(Cases, FourMoreMicrosecondsCostLittle) {
  RunRequest request{.algorithm = "ring",
                     .sizes = {512_MiB},
                     .participants = {std::vector<std::vector<Rank>>(8)},
                     .library = {LibraryName::ideal}};
  for (Rank rank = 0; rank < 256; ++rank) request.participants.groups[rank % 8].push_back(rank);
  const auto with_alpha = [&](const char* alpha) {
    const Settings settings{{"alpha", alpha}, {"reduce_rate", "free"}, {"nic_latency", "0"}, {"pcie_latency", "0"}};
    return run(load_topology("superpod-h100", settings), request).front();
  };
  EXPECT_THAT(with_alpha("2us").time, IsCloseTo(20'930_us, 0.001));
  EXPECT_THAT(with_alpha("6us").time, IsCloseTo(21'180_us, 0.001));
  EXPECT_THAT(with_alpha("6us").bus_bandwidth, IsCloseTo(49.1 * 1_GBps, 0.002));
}

// https://arxiv.org/abs/2008.08708: each GPU of a DGX-1 must take in 7 L over 6 links.
TEST(Cases, TheBestAllGatherOnADgx1) {
  constexpr Bytes contribution = 1'000'000'000_B;
  const Result result =
      run(load_topology("dgx1-v100", {}),
          {.collective = Collective::all_gather, .sizes = {8 * contribution}, .library = {LibraryName::ideal}})
          .front();
  EXPECT_THAT(result.bound, IsCloseTo(contribution * 7 / 6 / 25_GBps));
}

}  // namespace
}  // namespace collsim
