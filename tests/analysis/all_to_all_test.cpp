// On a 1:1 fabric, a large direct all-to-all takes as long as a node's NICs need to send what leaves it.
#include "sim/analysis/run.h"
#include "sim/topology/load.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

// Latency is nothing beside the time that this takes.
constexpr Bytes huge = 1024_GiB;

Duration time_on(const std::string& scenario, int nodes, std::vector<Setting> settings = {}) {
  settings.push_back({"nodes", std::to_string(nodes)});
  const RunRequest request{
      .collective = Collective::all_to_all, .algorithm = "direct", .sizes = {huge}, .library = {LibraryName::ideal}};
  return run(load_topology(scenario, settings), request).front().time;
}

/// The time that `gpus` GPUs take to send, at `rate` in all, to all nodes but the `near` that they reach without NICs.
auto is_bound_by(Bandwidth rate, int gpus, int nodes, int near = 1) {
  return IsCloseTo(gpus * huge * (nodes - near) / nodes / rate, 1e-4);
}

TEST(AllToAllBalance, HoldsOnEveryMachineWithItsOwnNics) {
  const std::vector<std::pair<std::string, Bandwidth>> machines{
      {"dgx1-v100", 4 * 100_Gbps},   {"dgx-a100", 8 * 200_Gbps}, {"dgx-h200", 8 * 400_Gbps}, {"dgx-b200", 8 * 400_Gbps},
      {"ascend-910b", 8 * 200_Gbps}, {"mi300x", 8 * 400_Gbps},   {"pcie-8gpu", 100_Gbps}};
  for (const auto& [name, rate] : machines) {
    for (const int nodes : {2, 5, 21}) {
      EXPECT_THAT(time_on(name, nodes), is_bound_by(rate, 8, nodes)) << name << ", " << nodes;
    }
    EXPECT_THAT(time_on(name, 11, {{"radix", "8"}}), is_bound_by(rate, 8, 11)) << name;
  }
}

TEST(AllToAllBalance, HoldsOnRailsOfAnyDepth) {
  for (const auto& [nodes, radix] : {std::pair{2, 64}, {33, 64}, {7, 4}, {16, 4}, {13, 6}, {20, 8}, {24, 16}}) {
    EXPECT_THAT(time_on("dgx-h100", nodes, {{"radix", std::to_string(radix)}}), is_bound_by(8 * 400_Gbps, 8, nodes))
        << nodes << " nodes, radix " << radix;
  }
}

// The nodes of the last rack have the fewest neighbours on NVLink, and so the most to send.
TEST(AllToAllBalance, HoldsBetweenRacks) {
  for (const int nodes : {19, 30, 36, 41}) {
    EXPECT_THAT(time_on("gb200-nvl72", nodes), is_bound_by(4 * 400_Gbps, 4, nodes, (nodes - 1) % 18 + 1)) << nodes;
  }
}

// NICs of 100 Gb/s, as four of 400 would outrun a GPU's PCIe link. The last shape has three tiers.
TEST(AllToAllBalance, HoldsWhenGpusShareANicOrHaveSeveral) {
  for (const int nics : {4, 16, 32}) {
    for (const auto& [nodes, radix] : {std::pair{2, 64}, {7, 64}, {33, 64}, {3, 36}, {33, 32}}) {
      const std::vector<Setting> settings{
          {"nics", std::to_string(nics)}, {"nic_speed", "100Gb/s"}, {"radix", std::to_string(radix)}};
      EXPECT_THAT(time_on("dgx-h100", nodes, settings), is_bound_by(nics * 100_Gbps, 8, nodes))
          << nics << " NICs, " << nodes << " nodes, radix " << radix;
    }
  }
}

// A rank's traffic crosses its leaf's uplinks unless it is for the same node (8 ranks) or the same rail (31 more).
TEST(AllToAllBalance, LoadsOversubscribedUplinksEvenly) {
  for (const double ratio : {1.5, 2.0, 3.0, 5.0}) {
    const Duration expected = huge * (256 - 8 - 31) / 256 / (400_Gbps / ratio);
    EXPECT_THAT(time_on("superpod-h100", 32, {{"oversubscription", std::to_string(ratio)}}), IsCloseTo(expected, 1e-4))
        << ratio;
  }
}

}  // namespace
}  // namespace collsim
