#include <gmock/gmock.h>

#include "sim/topology/faults.h"
#include "sim/topology/load.h"
#include "tests/bounds/whole_group.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

constexpr Bytes size = 8_GiB;
constexpr Bandwidth b = 50_GBps;

Duration time_of(const Topology& topology, Collective collective) {
  return bound_of(topology, {.collective = collective}, size).time;
}

Topology scenario(const std::string& name, const std::vector<Setting>& settings) {
  return load_topology(name, settings);
}

TEST(Bounds, AreZeroForOneRank) {
  for (const auto& named : collective_names)
    EXPECT_EQ(time_of(star(1, b, 1_us), named.value), Duration{}) << named.name;
}

TEST(Bounds, MatchTheTextbookOnOneSwitch) {
  for (const int n : {2, 3, 8, 1024}) {
    SCOPED_TRACE(n);
    const Topology topology = star(n, b, 1_us);
    const Duration all_but_own = size * (n - 1) / n / b;
    EXPECT_THAT(time_of(topology, Collective::all_reduce), IsCloseTo(2 * all_but_own));
    for (const Collective collective : {Collective::all_gather, Collective::reduce_scatter, Collective::gather,
                                        Collective::scatter, Collective::all_to_all})
      EXPECT_THAT(time_of(topology, collective), IsCloseTo(all_but_own));
    for (const Collective collective : {Collective::broadcast, Collective::reduce, Collective::send_recv})
      EXPECT_THAT(time_of(topology, collective), IsCloseTo(size / b));
    EXPECT_THAT(time_of(topology, Collective::barrier), IsCloseTo(2_us));
  }
}

TEST(AllReduceBound, CountsTheLinksLeftInAMesh) {
  Topology mesh = full_mesh(8, b, 1_us);
  EXPECT_THAT(time_of(mesh, Collective::all_reduce), IsCloseTo(size / (4 * b)));
  cut_between(mesh, 0, 1);
  EXPECT_THAT(time_of(mesh, Collective::all_reduce), IsCloseTo(7 * size / (27 * b)));
  cut_between(mesh, 0, 2);
  EXPECT_THAT(time_of(mesh, Collective::all_reduce), IsCloseTo(7 * size / (26 * b)));
}

TEST(AllReduceBound, LeavesOutPcieInsideADomain) {
  const Bound bound = bound_of(load_topology("ascend-910b-cut"), {}, size);
  EXPECT_THAT(bound.time, IsCloseTo(7 * size / (27 * 28_GBps)));
  EXPECT_EQ(bound.kind, BoundKind::partition);
  EXPECT_EQ(bound.reason, "8 ranks must send each other 14 times the buffer, over links of 1.512 TB/s in all");
}

TEST(AllReduceBound, CountsOnlyTheLinksThatLeadToAnotherDomain) {
  // An NPU has 7 HCCS links and a port. Its PCIe link reaches only the NPUs of its own node.
  EXPECT_THAT(time_of(scenario("ascend-910b", {{"nodes", "2"}}), Collective::all_reduce),
              IsCloseTo(2 * 15 * size / (16 * (7 * 28_GBps + 200_Gbps))));
}

TEST(AllReduceBound, SplitsIntoNodesOrLeaves) {
  EXPECT_THAT(time_of(load_topology("superpod-h100"), Collective::all_reduce),
              IsCloseTo(2 * 31 * size / (32 * 8 * 400_Gbps)));
  Topology tree = two_level_fat_tree(32, 16, 2, b, 1_us);
  for (Link& link : tree.links) link.health = link.a < tree.rank_count ? 1 : 0.25;
  EXPECT_THAT(time_of(tree, Collective::all_reduce), IsCloseTo(2 * 31 * size / (32 * 2 * 0.25 * b)));
}

TEST(AllReduceBound, FallsOnlyIfBothSwitchAndAlgorithmReduce) {
  Topology topology = star(8, b, 1_us);
  EXPECT_THAT(bound_of(topology, {.in_switches = true}, size).time, IsCloseTo(1.75 * size / b));
  topology.devices.back().reduces = true;
  EXPECT_THAT(bound_of(topology, {.in_switches = false}, size).time, IsCloseTo(1.75 * size / b));
  EXPECT_THAT(bound_of(topology, {.in_switches = true}, size).time, IsCloseTo(size / b));
}

TEST(AllReduceBound, StillSplitsIntoNodesIfOnlyTheirSwitchesReduce) {
  Topology pod = load_topology("superpod-h100");
  for (Device& device : pod.devices) device.reduces = device.kind == DeviceKind::nvswitch;
  EXPECT_THAT(bound_of(pod, {.in_switches = true}, size).time, IsCloseTo(2 * 31 * size / (32 * 8 * 400_Gbps)));
  for (Device& device : pod.devices) device.reduces = device.reduces || device.kind == DeviceKind::network_switch;
  EXPECT_THAT(bound_of(pod, {.in_switches = true}, size).time, IsCloseTo(size / (8 * 400_Gbps)));
}

// github.com/ROCm/rccl/issues/1210: among n GPUs of a mesh, each can use only n - 1 of its links.
TEST(AllGatherBound, CapsTheBusBandwidthOfPartOfAMesh) {
  const Topology mesh = scenario("mi300x", {{"xgmi_speed", "48GB/s"}});
  const std::vector<Rank> ranks = all_ranks(mesh);
  for (const auto& [n, ceiling] : {std::pair{2, 48_GBps}, {4, 144_GBps}, {8, 336_GBps}}) {
    const Bound bound = bound_of(mesh, {Collective::all_gather, std::span{ranks}.first(n)}, size);
    EXPECT_THAT(size / bound.time * bus_factor(Collective::all_gather, n), IsCloseTo(ceiling));
  }
}

// arxiv.org/abs/2008.08708: 2 steps, and 7/6 L/b.
TEST(AllGatherBound, IsTheProvenOptimumOfADgx1) {
  const Bytes each{1e9};
  const Bound bound = bound_of(load_topology("dgx1-v100"), {Collective::all_gather}, 8 * each);
  EXPECT_THAT(bound.time, IsCloseTo(7.0 / 6 * each / 25_GBps));
  EXPECT_EQ(bound.kind, BoundKind::cut);
  EXPECT_EQ(bound.reason, "the 6 links into rank 0 must carry 7/8 of the buffer");

  Topology steps_only = load_topology("dgx1-v100");
  steps_only.cost.alpha = 1_ms;
  for (Link& link : steps_only.links) link.latency = {};
  EXPECT_THAT(bound_of(steps_only, {Collective::all_gather}, 1_B).time, IsCloseTo(2_ms));
}

TEST(AllGatherBound, SeesADegradedNic) {
  Topology pod = load_topology("superpod-h100");
  degrade(pod, "node3/nic1=0.5", {});
  const Bound bound = bound_of(pod, {Collective::reduce_scatter}, size);
  EXPECT_THAT(bound.time, IsCloseTo(size * 31 / 32 / (7.5 * 400_Gbps)));
  EXPECT_EQ(bound.reason, "the 8 links out of ranks 24 to 31 must carry 31/32 of the buffer");
}

TEST(CutBound, FindsAPairThatHangsOnAGridByOneLink) {
  // Every link is alike and neither of the pair has fewer than a corner, so only a maximum flow can tell.
  for (const Rank anchor : {100, 528, 900}) {
    Topology grid = scenario("grid", {{"dimensions", "32x32"}});
    for (const Rank rank : {anchor + 1, anchor + 2}) {
      for (const Rank other : {rank - 32, rank + 32}) cut_between(grid, rank, other);
    }
    cut_between(grid, anchor + 2, anchor + 3);
    add_link(grid, anchor + 1, anchor + 2, b, 1_us);
    EXPECT_THAT(time_of(grid, Collective::all_gather), IsCloseTo(size * 1022 / 1024 / b));
    EXPECT_THAT(time_of(grid, Collective::broadcast), IsCloseTo(size / b));
  }
}

// github.com/NVIDIA/nccl-tests/issues/130: a share (n - g)/n of each buffer crosses that GPU's NIC.
TEST(AllToAllBound, IsSetByTheNics) {
  EXPECT_THAT(time_of(load_topology("superpod-h100"), Collective::all_to_all), IsCloseTo(size * 248 / 256 / 400_Gbps));
}

TEST(AllToAllBound, IsSetByTheUplinksOfALeaf) {
  EXPECT_THAT(time_of(two_level_fat_tree(8, 16, 2, b, 1_us), Collective::all_to_all),
              IsCloseTo(16 * 112 * size / 128 / (2 * b)));
}

TEST(AllToAllBound, BisectsTheLongestDimension) {
  // Each half sends n/4 buffers, over n/16 links of a grid and twice as many of a torus.
  for (const std::string dimensions : {"16x4x2", "4x16x2", "2x4x16", "16x14x15"}) {
    SCOPED_TRACE(dimensions);
    EXPECT_THAT(time_of(scenario("grid", {{"dimensions", dimensions}}), Collective::all_to_all),
                IsCloseTo(4 * size / b));
    EXPECT_THAT(time_of(scenario("torus", {{"dimensions", dimensions}}), Collective::all_to_all),
                IsCloseTo(2 * size / b));
  }
}

TEST(AllToAllBound, IsSetByTheGlobalLinksOfADragonfly) {
  // A group of 8 ranks sends 8 x 64/72 buffers over 8 links.
  EXPECT_THAT(time_of(scenario("dragonfly", {{"global_speed", "10GB/s"}}), Collective::all_to_all),
              IsCloseTo(size * 64 / 72 / 10_GBps));
}

TEST(AllToAllBound, CountsHopsWhereNoCutIsTight) {
  // In the complete bipartite graph of 3 and 3, a rank has three peers at one hop and two at two.
  Topology topology = unlinked_ranks(6);
  for (const Rank left : {0, 1, 2}) {
    for (const Rank right : {3, 4, 5}) add_link(topology, left, right, b);
  }
  const Bound bound = bound_of(topology, {Collective::all_to_all}, size);
  EXPECT_THAT(bound.time, IsCloseTo(6 * (3 + 2 * 2) * (size / 6) / (18 * b)));
  EXPECT_EQ(bound.kind, BoundKind::volume);
}

TEST(AllToAllBound, ScalesAMatrixToItsLargestRow) {
  // The largest row has 8 bytes, and the last member, rank 0, takes in 10 from the others.
  const SizeMatrix matrix{3, {2_B, 0_B, 6_B, 1_B, 0_B, 4_B, 0_B, 0_B, 3_B}};
  const std::vector<Rank> group{2, 1, 0};
  const Bound bound = bound_of(star(3, b, 1_us), {Collective::all_to_all, group, 0, false, &matrix}, size);
  EXPECT_THAT(bound.time, IsCloseTo(size * 10 / 8 / b));
  EXPECT_EQ(bound.reason, "the link into rank 0 must carry 1.25 times the buffer");
}

TEST(LatencyBound, CountsOnlyThePairsThatTalk) {
  Topology line = unlinked_ranks(5);
  for (Rank rank = 0; rank < 4; ++rank) add_link(line, rank, rank + 1, b, 1_us);
  line.cost.alpha = 2_us;
  const std::vector<Rank> there_and_back{0, 2, 4, 3, 1};
  SizeMatrix matrix{5, std::vector<Bytes>(25)};
  const BoundQuery uneven{.collective = Collective::all_to_all, .matrix = &matrix};

  EXPECT_THAT(bound_of(line, {Collective::all_reduce}, 1_B).time, IsCloseTo(4 * 3_us));
  EXPECT_THAT(bound_of(line, {.collective = Collective::gather, .root = 1}, 1_B).time, IsCloseTo(3 * 3_us));
  EXPECT_THAT(bound_of(line, {Collective::send_recv, there_and_back}, 1_B).time, IsCloseTo(2 * 3_us));
  EXPECT_EQ(bound_of(line, uneven, 1_B).time, Duration{});
  matrix.sizes[3 * 5 + 2] = 1_B;
  EXPECT_THAT(bound_of(line, uneven, 1_B).time, IsCloseTo(3_us));
  EXPECT_EQ(bound_of(line, uneven, 1_B).reason, "no message can pass between ranks 2 and 3 in under 3 us");
}

TEST(LatencyBound, SweepsAcrossABigGraph) {
  EXPECT_THAT(time_of(scenario("grid", {{"dimensions", "32x32"}}), Collective::barrier), IsCloseTo(62_us));
}

}  // namespace
}  // namespace collsim
