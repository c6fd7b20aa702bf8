// Expected graphs, rings and trees are those that NCCL 2.30's own search finds for these machines.
#include <map>
#include <set>

#include "sim/core/random.h"
#include "sim/libraries/nccl/search/log.h"
#include "sim/topology/faults.h"
#include "tests/libraries/nccl/cluster.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace collsim::nccl {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

std::string text_of(const GraphProfile& graph) {
  if (graph.routes == 0) return "-";
  return (testing::Message{} << graph.routes << "x" << static_cast<float>(in_gigabytes_per_second(graph.speed_inside))
                             << "/" << static_cast<float>(in_gigabytes_per_second(graph.speed_outside))
                             << (graph.is_plain_tree ? "p" : ""))
      .GetString();
}

/// Ring, tree (p if plain), NVLS, channels and NVLS channels.
std::string graphs_of(const Topology& topology) {
  const Profile profile = communicator_of(topology).profile();
  return text_of(profile.ring) + " " + text_of(profile.tree) + " " + text_of(profile.nvls) + " " +
         std::to_string(profile.channels) + " " + std::to_string(profile.nvls_channels);
}

/// Every channel's ring visits each rank once, and its tree leads each to the root.
void expect_sound_channels(const Topology& topology, const std::vector<std::string>& variables = {}) {
  const Communicator communicator = communicator_of(topology, variables);
  const std::vector<Rank> ranks = uncut_ranks(topology);
  const auto is_usable = [&](const Hop& hop) {
    if (!hop.is_over_network()) return communicator.node_of(hop.from) == communicator.node_of(hop.to);
    const auto belongs = [&](DeviceId nic, Rank rank) {
      return !topology.devices[nic].cut && topology.devices[nic].node == topology.devices[rank].node;
    };
    return belongs(hop.out.nic, hop.from) && belongs(hop.in.nic, hop.to);
  };
  for (int channel = 0; channel < communicator.profile().channels; ++channel) {
    const std::vector<Hop> ring = communicator.ring(channel);
    std::set<Rank> visited;
    for (std::size_t i = 0; i < ring.size(); ++i) {
      ASSERT_TRUE(is_usable(ring[i]) && ring[i].to == ring[(i + 1) % ring.size()].from &&
                  visited.insert(ring[i].from).second);
    }
    ASSERT_EQ(std::vector(visited.begin(), visited.end()), ranks);

    const ChannelTree tree = communicator.tree(channel);
    std::map<Rank, Rank> parents;
    for (const Branch& branch : tree.branches) {
      ASSERT_TRUE(is_usable(branch.up) && is_usable(branch.down) &&
                  parents.emplace(branch.up.from, branch.up.to).second);
    }
    for (Rank rank : ranks) {
      for (std::size_t steps = 0; steps < ranks.size() && parents.contains(rank); ++steps) rank = parents[rank];
      ASSERT_EQ(rank, tree.root);
    }
  }
}

TEST(NcclSearch, FindsTheGraphsOfEachMachine) {
  EXPECT_EQ(graphs_of(nodes_of("dgx1-v100", 1)), "6x20/20 6x20/20 - 12 0");
  EXPECT_EQ(graphs_of(nodes_of("dgx1-v100", 4)), "4x12/12 4x20/12 - 8 0");
  EXPECT_EQ(graphs_of(nodes_of("dgx-a100", 1)), "12x20/20 12x20/20 - 24 0");
  EXPECT_EQ(graphs_of(nodes_of("dgx-a100", 4)), "8x24/24 8x30/24 - 16 0");
  for (const char* hopper : {"dgx-h100", "dgx-h200"}) {
    EXPECT_EQ(graphs_of(nodes_of(hopper, 1)), "12x30/30 12x30/30 8x40/60 24 16");
    EXPECT_EQ(graphs_of(nodes_of(hopper, 4)), "8x48/48 8x48/48p 8x40/48 16 16");
  }
  EXPECT_EQ(graphs_of(nodes_of("dgx-h100", 4, {{"gpus_per_node", "1"}})), "2x24/24 2x48/24p - 4 0");
  EXPECT_EQ(graphs_of(nodes_of("dgx-b200", 1)), "16x45/45 16x45/45 8x80/90 32 24");
  EXPECT_EQ(graphs_of(nodes_of("dgx-b200", 2)), "8x48/48 8x96/48p 8x48/48 16 32");
  EXPECT_EQ(graphs_of(nodes_of("dgx-b200", 4)), "8x48/48 8x96/48p 8x48/48 16 24");
}

TEST(NcclSearch, FindsTheSixRingsOfADgx1) {
  const std::vector<std::string> lines = log_lines(communicator_of(nodes_of("dgx1-v100", 1)));
  EXPECT_THAT(std::vector(lines.begin() + 2, lines.begin() + 8),
              ElementsAre("Channel 00/12 : 0 3 2 1 5 6 7 4", "Channel 01/12 : 0 3 2 1 5 6 7 4",
                          "Channel 02/12 : 0 4 7 6 5 1 2 3", "Channel 03/12 : 0 4 7 6 5 1 2 3",
                          "Channel 04/12 : 0 1 3 7 5 4 6 2", "Channel 05/12 : 0 2 6 4 5 7 3 1"));
}

TEST(NcclSearch, KeepsRingsOnRailsInEachMachinesOwnWay) {
  const auto way = [](const char* scenario, int channel, int node) {
    const Topology topology = nodes_of(scenario, 2);
    const Passage passage = communicator_of(topology).passage(Algorithm::ring, channel, node);
    std::string text = topology.devices[passage.entry_nic].name.substr(6) + " ";
    for (const Rank rank : passage.gpus) text += std::to_string(rank % 8);
    return text + " " + topology.devices[passage.exit_nic].name.substr(6);
  };
  EXPECT_EQ(way("dgx-a100", 0, 0), "nic0 07654321 nic0");
  EXPECT_EQ(way("dgx-a100", 1, 1), "nic1 12345670 nic1");
  EXPECT_EQ(way("dgx-h100", 0, 0), "nic0 07654321 nic1");
  EXPECT_EQ(way("dgx-h100", 0, 1), "nic1 12345670 nic0");
  EXPECT_EQ(way("dgx-b200", 3, 0), "nic3 32107654 nic3");
  EXPECT_EQ(communicator_of(nodes_of("dgx-b200", 2)).ring(3)[7].out.relay, 3);
}

TEST(NcclSearch, JoinsNodesByTheDoubleBinaryTree) {
  const auto parents = [](int nodes, bool is_second) {
    const Communicator communicator = communicator_of(star(nodes, 50_GBps, 1_us));
    std::vector<int> result(nodes, -1);
    for (const Branch& branch : communicator.tree(is_second ? communicator.profile().channels - 1 : 0).branches) {
      result[branch.up.from] = branch.up.to;
    }
    return result;
  };
  EXPECT_THAT(parents(8, true), ElementsAre(1, 3, 1, 7, 5, 3, 5, -1));
  EXPECT_THAT(parents(12, false), ElementsAre(-1, 2, 4, 2, 8, 6, 4, 6, 0, 10, 8, 10));
  EXPECT_THAT(parents(13, true), ElementsAre(9, -1, 3, 5, 3, 9, 7, 5, 7, 1, 11, 0, 11));
}

TEST(NcclSearch, HangsTheLowerChildOfABalancedTreeOnTheSecondGpu) {
  const auto parent_of_node_1 = [](const char* scenario) {
    return communicator_of(nodes_of(scenario, 4)).tree(0).branches[7].up.to;
  };
  EXPECT_EQ(parent_of_node_1("dgx-a100"), 17);
  EXPECT_EQ(parent_of_node_1("dgx-h100"), 16);
  EXPECT_THAT(log_lines(communicator_of(nodes_of("dgx-h100", 2))),
              Contains(StartsWith("Trees [0] 1/8/-1->0->-1 [1] -1/-1/-1->0->7")));
}

TEST(NcclSearch, LoadsAllNicsAlike) {
  for (const auto& [nics, speed] :
       {std::pair{1, "400Gb/s"}, {4, "400Gb/s"}, {6, "400Gb/s"}, {16, "200Gb/s"}, {32, "100Gb/s"}}) {
    const Communicator communicator =
        communicator_of(nodes_of("dgx-h100", 2, {{"nics", std::to_string(nics)}, {"nic_speed", speed}}));
    const Profile& profile = communicator.profile();
    std::map<DeviceId, int> rings;
    for (int channel = 0; channel < profile.channels; ++channel) ++rings[communicator.ring(channel).back().out.nic];
    EXPECT_THAT(rings, testing::Each(testing::Pair(testing::_, profile.channels / nics))) << nics;
    std::set<DeviceId> under_heads;
    for (int channel = 0; channel < profile.nvls_channels; ++channel) {
      for (const Head& head : communicator.heads(Algorithm::nvls_tree, 0, channel)) under_heads.insert(head.nic);
    }
    EXPECT_EQ(under_heads.size(), nics > 1 ? nics : 0);
  }
}

TEST(NcclSearch, CountsOnOneNicForEachGpuInUse) {
  for (const int gpus : {1, 2, 4, 6}) {
    const Topology topology = nodes_of("dgx-h100", 3, {{"gpus_per_node", std::to_string(gpus)}});
    const GraphProfile ring = communicator_of(topology).profile().ring;
    EXPECT_EQ(ring.speed_outside * ring.routes, 48_GBps * gpus);
    expect_sound_channels(topology);
  }
}

TEST(NcclSearch, TakesAnNvlinkDomainForOneNode) {
  EXPECT_EQ(communicator_of(nodes_of("gb200-nvl72", 18)).profile().nodes, 1);
  const Topology racks = nodes_of("gb200-nvl72", 4, {{"nodes_per_rack", "2"}});
  EXPECT_EQ(communicator_of(racks).profile().nodes, 2);
  EXPECT_EQ(communicator_of(racks, {"NCCL_MNNVL_ENABLE=0"}).profile().nodes, 4);
  expect_sound_channels(racks);
}

TEST(NcclSearch, FillsTheNvlinksOfARackOfAnySize) {
  for (const int trays : {18, 40}) {
    const Topology rack = nodes_of("gb200-nvl72", trays, {{"nodes_per_rack", std::to_string(trays)}});
    EXPECT_EQ(text_of(communicator_of(rack).profile().ring), "16x45/45") << "as on a DGX B200";
    expect_sound_channels(rack);
  }
  EXPECT_THAT(
      [] {
        communicator_of(nodes_of("gb200-nvl72", 145, {{"nodes_per_rack", "145"}}));
      },
      is_refused_with("at most 576"));
}

TEST(NcclSearch, OrdersNodesByRankAndTakesBareRanksForNodes) {
  const Communicator communicator{ArcGraph{nodes_of("dgx-h100", 3)}, std::vector{17, 0, 9, 16, 1, 8}};
  EXPECT_THAT(communicator.ranks_of(0), ElementsAre(16, 17));
  EXPECT_THAT(communicator.ranks_of(2), ElementsAre(8, 9));
  for (const char* name : {"fat-tree", "torus"}) {
    const Topology topology = load_topology(name);
    EXPECT_EQ(communicator_of(topology).profile().nodes, topology.rank_count);
    expect_sound_channels(topology);
  }
}

TEST(NcclSearch, FallsToPcieForAGpuOutsideABridgedPair) {
  const Topology topology = parse_topology(R"(
extends: pcie-8gpu
links: [{between: [0, 1], kind: nvlink, count: 12, bandwidth: 25GB/s, latency: 0}]
)",
                                           "pairs.yaml");
  const auto total = [&](const std::vector<Rank>& group) {
    const GraphProfile ring = Communicator{ArcGraph{topology}, group}.profile().ring;
    return ring.speed_inside * ring.routes;
  };
  EXPECT_EQ(total({0, 1}), 12 * 20_GBps);
  EXPECT_EQ(total({0, 1, 2}), 24_GBps);
}

TEST(NcclSearch, SeesCutsButNotDegradedLinks) {
  Topology topology = nodes_of("dgx-h100", 2);
  degrade(topology, "node1/nic3=0.1", {});
  EXPECT_EQ(communicator_of(topology).profile().ring.routes, 8);
  cut(topology, "node1/nic3", {});
  EXPECT_EQ(communicator_of(topology).profile().ring.routes, 7);
  for (const char nic : std::string{"0124567"}) cut(topology, std::string{"node1/nic"} + nic, {});
  EXPECT_THAT([&] { communicator_of(topology); }, is_refused_with("node1/gpu0", "no NIC"));
}

TEST(NcclSearch, GivesSoundChannelsOnDamagedMachines) {
  Random random{5};
  for (const char* scenario : {"dgx1-v100", "dgx-a100", "dgx-h100", "mi300x"}) {
    for (int trial = 0; trial < 12; ++trial) {
      Topology topology = nodes_of(scenario, 1 + trial % 3);
      if (trial % 2 == 1) cut(topology, std::to_string(random.between(0, topology.rank_count - 1)), {});
      for (int i = 0; i < 3; ++i)
        topology.links[random.between(0, static_cast<int>(topology.links.size()) - 1)].cut = true;
      SCOPED_TRACE(testing::Message{} << scenario << " " << trial);
      expect_sound_channels(topology, {trial % 4 == 0 ? "NCCL_P2P_DISABLE=1" : "NCCL_CROSS_NIC=2"});
    }
  }
}

TEST(NcclSearch, CutsChannelsToTheMaximumAndThenRepeatsThem) {
  const Topology topology = nodes_of("dgx-h100", 2);
  const Communicator repeated = communicator_of(topology, {"NCCL_MAX_NCHANNELS=3", "NCCL_MIN_NCHANNELS=8"});
  EXPECT_EQ(repeated.profile().channels, 8);
  EXPECT_EQ(repeated.original_of(7), 7 % 3);
  EXPECT_EQ(repeated.profile().nvls_channels, 16);
  EXPECT_EQ(communicator_of(topology, {"NCCL_MAX_CTAS=4"}).profile().nvls_channels, 4);
  EXPECT_EQ(communicator_of(topology, {"NCCL_MIN_NCHANNELS=64"}, {24}).profile().channels, 32);
}

TEST(NcclSearch, HasCollNetOnlyWithSharp) {
  const std::vector<std::string> on{"NCCL_COLLNET_ENABLE=1"};
  EXPECT_THAT(communicator_of(nodes_of("dgx-a100", 2), on).warnings(), ElementsAre(HasSubstr("sharp=true")));
  const Profile profile = communicator_of(nodes_of("dgx-a100", 2, {{"sharp", "true"}}), on).profile();
  EXPECT_EQ(profile.collnet_direct.routes, 8);
  EXPECT_EQ(profile.channels, 16 + 16 / 2);
}

TEST(NcclSearch, SaysWhatItTookTheGpuFor) {
  Topology topology = nodes_of("dgx-a100", 1);
  EXPECT_THAT(communicator_of(topology).warnings(), testing::IsEmpty());
  topology.hardware = {};
  EXPECT_THAT(communicator_of(topology).warnings(),
              ElementsAre(HasSubstr("8.0 is inferred"), HasSubstr("--set cpu_vendor")));
  EXPECT_THAT(communicator_of(star(4, 50_GBps, 1_us)).warnings(), Contains(HasSubstr("9.0 is assumed")));
  EXPECT_EQ(nodes_of("dgx-a100", 1, {{"compute_capability", "90"}}).hardware.compute_capability, 90);
  EXPECT_THAT([] { nodes_of("dgx-a100", 1, {{"compute_capability", "1"}}); }, is_refused_with("H100 9.0"));
}

}  // namespace
}  // namespace collsim::nccl
