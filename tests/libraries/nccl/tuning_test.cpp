// Expected scores and choices are those that NCCL 2.30's own tuning code gives for these machines. Those for
// older releases are worked out from the source of 2.22.3 and 2.29.7.
#include "sim/libraries/nccl/tuning/choice.h"
#include "sim/libraries/nccl/tuning/p2p.h"
#include "sim/libraries/nccl/tuning/work.h"
#include "tests/libraries/nccl/cluster.h"
#include "tests/support/matchers.h"

namespace collsim::nccl {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::Not;

constexpr Collective all_reduce = Collective::all_reduce;
constexpr Collective all_gather = Collective::all_gather;

Profile profile_of(const char* scenario, int nodes, int gpus = 8) {
  return communicator_of(nodes_of(scenario, nodes, {{"gpus_per_node", std::to_string(gpus)}})).profile();
}

std::string pair_of(const Candidate& candidate) {
  return std::string{name_of(algorithm_names, candidate.algorithm)} + " " +
         std::string{name_of(protocol_names, candidate.protocol)};
}

std::vector<std::string> pairs_for(const Topology& topology, const Call& call,
                                   const std::vector<std::string>& variables = {}, Version version = {}) {
  const Communicator communicator = communicator_of(topology, variables, version);
  std::vector<std::string> pairs;
  for (const Candidate& candidate : candidates(communicator.profile(), communicator.environment(), call))
    pairs.push_back(pair_of(candidate));
  return pairs;
}

TEST(NcclTuning, ScoresAsNcclDoes) {
  struct Row {
    Profile profile;
    Call call;
    std::string choice;
    double latency, bandwidth, score;
    std::string runner_up;
    double its_score;
  };
  const std::vector<Row> rows{
      {profile_of("dgx1-v100", 1), {all_reduce, 1_MiB}, "Ring LL128", 40.6, 63.09, 57.22, "Ring LL", 62.1},
      {profile_of("dgx-a100", 1), {all_reduce, 1_GiB}, "Ring Simple", 56.0, 137.14, 7885.4, "Ring LL128", 8550.8},
      {profile_of("dgx-a100", 4), {all_reduce, 1_GiB}, "Ring Simple", 428.4, 99.10, 11435.0, "Ring LL128", 13152.3},
      {profile_of("dgx-h100", 1), {all_reduce, 1_KiB}, "Ring LL", 15.0, 80.57, 15.01, "Tree LL", 15.2},
      {profile_of("dgx-h100", 1), {all_reduce, 1_GiB}, "NVLS Simple", 25.0, 272.00, 3972.6, "Ring Simple", 5275.6},
      {profile_of("dgx-h100", 2), {all_reduce, 1_GiB}, "NVLSTree Simple", 66.8, 246.19, 4428.3, "Ring Simple", 5427.1},
      {profile_of("dgx-h100", 16), {all_reduce, 1_MiB}, "Tree LL128", 99.5, 98.60, 117.22, "Tree Simple", 193.5},
      {profile_of("dgx-h100", 16), {all_gather, 64_MiB}, "Ring LL128", 286.8, 295.91, 513.59, "Ring Simple", 772.6},
      {profile_of("dgx-h100", 16, 1), {all_gather, 1_MiB}, "PAT Simple", 68.8, 36.00, 97.93, "Ring LL", 129.8},
      {profile_of("dgx-b200", 1), {all_reduce, 1_GiB}, "NVLS Simple", 25.0, 411.43, 2634.8, "Ring Simple", 2665.8}};
  for (const Row& row : rows) {
    const std::vector<Candidate> found = candidates(row.profile, {}, row.call);
    SCOPED_TRACE(row.score);
    EXPECT_EQ(pair_of(found[0]), row.choice);
    EXPECT_NEAR(in_microseconds(found[0].latency), row.latency, 0.005);
    EXPECT_NEAR(in_gigabytes_per_second(found[0].bandwidth), row.bandwidth, 0.005);
    EXPECT_NEAR(in_microseconds(found[0].score), row.score, 0.05);
    EXPECT_EQ(pair_of(found[1]), row.runner_up);
    EXPECT_NEAR(in_microseconds(found[1].score), row.its_score, 0.05);
  }
}

TEST(NcclTuning, ChangesItsChoiceAtTheSizesThatNcclDoes) {
  using Changes = std::vector<std::pair<std::string, Bytes>>;
  const auto changes = [](const Profile& profile) {
    Changes found;
    for (Bytes size = 8_B; size <= 16_GiB; size = size * 2) {
      const std::string choice = pair_of(candidates(profile, {}, {all_reduce, size}).front());
      if (found.empty() || found.back().first != choice) found.emplace_back(choice, size);
    }
    return found;
  };
  EXPECT_EQ(changes(profile_of("dgx-a100", 1)),
            (Changes{{"Ring LL", 8_B}, {"Ring LL128", 4_MiB}, {"Ring Simple", 32_MiB}}));
  EXPECT_EQ(changes(profile_of("dgx-h100", 1)), (Changes{{"Ring LL", 8_B}, {"NVLS Simple", 2_MiB}}));
  EXPECT_EQ(changes(profile_of("dgx-b200", 1)), (Changes{{"Ring LL", 8_B}, {"NVLS Simple", 4_MiB}}));
  EXPECT_EQ(changes(profile_of("dgx-a100", 16)),
            (Changes{{"Tree LL", 8_B}, {"Tree LL128", 256_KiB}, {"Ring LL128", 256_MiB}, {"Ring Simple", 1_GiB}}));
  EXPECT_EQ(changes(profile_of("dgx-h100", 16)),
            (Changes{{"Tree LL", 8_B}, {"Tree LL128", 256_KiB}, {"NVLSTree Simple", 16_MiB}, {"Ring Simple", 8_GiB}}));
}

TEST(NcclTuning, KeepsNvlsToWhatTheSwitchCanCompute) {
  const Topology topology = nodes_of("dgx-h100", 1);
  const auto nvls = Contains("NVLS Simple");
  EXPECT_THAT(pairs_for(topology, {all_reduce, 1_GiB, DataType::float16, Operation::max}), nvls);
  EXPECT_THAT(pairs_for(topology, {all_gather, 1_GiB, DataType::int8}), nvls);
  EXPECT_THAT(pairs_for(topology, {all_reduce, 1_GiB, DataType::float32, Operation::max}), Not(nvls));
  EXPECT_THAT(pairs_for(topology, {all_reduce, 1_GiB, DataType::float32, Operation::avg}), Not(nvls));
  EXPECT_THAT(pairs_for(topology, {all_reduce, 1_GiB, DataType::int8}), Not(nvls));
  EXPECT_THAT(pairs_for(topology, {all_reduce, 1_GiB}, {"NCCL_NVLS_ENABLE=0"}), Not(nvls));
  EXPECT_THAT(pairs_for(topology, {all_reduce, 1_GiB}, {}, {16}), Not(nvls));
}

TEST(NcclTuning, NeedsSharpForNvlsAcrossNodes) {
  const Topology topology = nodes_of("dgx-h100", 4, {{"sharp", "true"}});
  EXPECT_THAT(pairs_for(topology, {all_reduce, 1_GiB}), Not(Contains("NVLS Simple")));
  EXPECT_THAT(pairs_for(topology, {all_reduce, 1_GiB}, {"NCCL_COLLNET_ENABLE=1"}),
              testing::IsSupersetOf({"NVLS Simple", "CollNetDirect Simple", "CollNetChain Simple"}));
}

TEST(NcclTuning, UsesLl128OverPcieOnlyIfTheListAllowsIt) {
  const Topology topology = nodes_of("pcie-8gpu", 1);
  EXPECT_THAT(pairs_for(topology, {Collective::broadcast, 1_GiB}), ElementsAre("Ring Simple", "Ring LL"));
  EXPECT_THAT(pairs_for(topology, {Collective::broadcast, 1_GiB}, {"NCCL_PROTO=^LL"}),
              ElementsAre("Ring Simple", "Ring LL128"));
}

TEST(NcclTuning, RefusesACallWithNoAlgorithmUnlessTheReleaseFallsBack) {
  const Topology topology = nodes_of("dgx-a100", 1);
  EXPECT_THAT(
      [&] {
        pairs_for(topology, {all_gather, 1_GiB}, {"NCCL_ALGO=Tree"});
      },
      is_refused_with("Tree serves only all-reduce", "are: Ring"));
  EXPECT_EQ(pairs_for(topology, {all_gather, 1_GiB}, {"NCCL_ALGO=Tree"}, {23}).front(), "Ring Simple");
}

TEST(NcclTuning, ScoresNvlsByTheOlderFormulaBefore228) {
  const Candidate best = candidates(profile_of("dgx-h100", 1), {.version = {21}}, {all_reduce, 1_GiB}).front();
  EXPECT_THAT(best.bandwidth, IsCloseTo(8 * 40_GBps * 5 / 6));
}

TEST(NcclTuning, CountsLongerLatenciesUpTo222) {
  const auto latency_us = [](const std::string& algorithm, Version version) {
    const std::vector<std::string> variables{"NCCL_ALGO=" + algorithm, "NCCL_PROTO=Simple"};
    const Environment environment = parse_environment(variables, version);
    return in_microseconds(candidates(profile_of("dgx-h100", 4), environment, {all_reduce, 1_MiB}).front().latency);
  };
  EXPECT_NEAR(latency_us("Ring", {22}), 8.4 + 54 * 3.4 + 8 * 14, 1e-6);
  EXPECT_NEAR(latency_us("Ring", {23}), 8.4 + 56 * 3.4 + 6 * 14, 1e-6);
  EXPECT_NEAR(latency_us("Tree", {22}), 2 * (7 + 2) * 28, 1e-6);
}

TEST(NcclTuning, PrefersRingsOnBlackwellClustersBefore230) {
  const Topology topology = nodes_of("dgx-b200", 4);
  EXPECT_EQ(pairs_for(topology, {all_reduce, 4_GiB}, {}, {29}).front(), "Ring Simple");
  EXPECT_EQ(pairs_for(topology, {all_reduce, 4_GiB}).front(), "NVLSTree Simple");
}

TEST(NcclTuning, AvoidsLongRingsOnlyForSumsOfFloat8) {
  const Profile profile = profile_of("dgx-h100", 2);
  const auto score = [&](Collective collective, DataType type) {
    return candidates(profile, {}, {collective, 1_GiB, type}).front().score;
  };
  EXPECT_EQ(score(all_gather, DataType::float8), score(all_gather, DataType::int8));
  EXPECT_EQ(score(Collective::reduce_scatter, DataType::float8),
            1024 * score(Collective::reduce_scatter, DataType::int8));
}

TEST(NcclTuning, GathersByNvlsOnAtMost32Gpus) {
  const auto nvls = Contains("NVLS Simple");
  EXPECT_THAT(pairs_for(nodes_of("gb200-nvl72", 8), {all_gather, 1_MiB}), nvls);
  EXPECT_THAT(pairs_for(nodes_of("gb200-nvl72", 9), {all_gather, 1_MiB}), Not(nvls));
  EXPECT_THAT(pairs_for(nodes_of("gb200-nvl72", 9), {all_reduce, 1_MiB}), nvls);
}

TEST(NcclWork, HasAsManyChannelsAsNvlsIn222) {
  const Topology topology = nodes_of("dgx-h100", 4);
  EXPECT_EQ(communicator_of(topology, {"NCCL_MAX_NCHANNELS=4"}, {22}).profile().channels, 16);
  EXPECT_EQ(communicator_of(topology, {"NCCL_MAX_NCHANNELS=4"}).profile().channels, 4);
}

TEST(NcclWork, TakesFewerChannelsForSmallCalls) {
  const Profile profile = profile_of("dgx-h100", 1);
  const auto work = [&](Bytes size, Algorithm algorithm, Protocol protocol) {
    return divide_work(profile, {}, {all_reduce, size}, algorithm, protocol);
  };
  EXPECT_THAT(work(64_KiB, Algorithm::ring, Protocol::ll), FieldsAre(2, 32_KiB, 1, 8));
  EXPECT_THAT(work(8_B, Algorithm::ring, Protocol::ll), FieldsAre(1, 32_KiB, 1, 8));
  EXPECT_THAT(work(1_GiB, Algorithm::ring, Protocol::ll128), FieldsAre(24, 576'000_B, 1, 8));
  EXPECT_THAT(work(1_GiB, Algorithm::ring, Protocol::simple), FieldsAre(24, 2_MiB, 2, 4));
  EXPECT_EQ(work(1_MiB, Algorithm::ring, Protocol::simple).channels, 22) << "64 cells, 3 to a channel";
  EXPECT_THAT(work(1_GiB, Algorithm::nvls, Protocol::simple), FieldsAre(16, 128_KiB, 1, 8));
  EXPECT_EQ(work(2_MiB, Algorithm::nvls, Protocol::simple).chunk, 16_KiB);
  EXPECT_EQ(work(1_MiB, Algorithm::tree, Protocol::ll128).chunk, 9 * 1920_B)
      << "576,000 halved five times, rounded down";

  const Work ring = work(1_GiB, Algorithm::ring, Protocol::simple);
  EXPECT_EQ(ring.slice_of(2_MiB), 1_MiB);
  EXPECT_EQ(ring.slice_of(48_KiB), 32_KiB);
  EXPECT_EQ(ring.slice_of(1_KiB), 1_KiB);
}

TEST(NcclP2p, GivesEachPeerFewerChannelsInALargerCluster) {
  for (const auto& [nodes, pool, per_peer] : {std::tuple{1, 32, 32}, {4, 16, 4}, {8, 16, 2}, {16, 16, 1}}) {
    const Profile profile = profile_of("dgx-h100", nodes);
    EXPECT_EQ(profile.p2p_channels, pool);
    EXPECT_EQ(profile.p2p_channels_per_peer, per_peer);
  }
}

TEST(NcclP2p, GivesEachPeerTheChannelsAskedForOrThoseOfItsRelease) {
  const auto per_peer = [](int nodes, const std::vector<std::string>& variables, Version version) {
    return communicator_of(nodes_of("dgx-h100", nodes), variables, version).profile().p2p_channels_per_peer;
  };
  EXPECT_EQ(per_peer(16, {"NCCL_NCHANNELS_PER_NET_PEER=8"}, {}), 8);
  EXPECT_EQ(per_peer(4, {}, {22}), 2);
  EXPECT_EQ(per_peer(5, {}, {22}), 1);
}

TEST(NcclP2p, SpreadsALargerMessageOverMoreChannels) {
  const Profile node = profile_of("dgx-h100", 1);
  EXPECT_THAT(divide_message(node, {}, 16_KiB, false), FieldsAre(1, Protocol::ll, 32_KiB));
  EXPECT_THAT(divide_message(node, {}, 1_MiB, false), FieldsAre(4, Protocol::simple, 512_KiB));
  EXPECT_THAT(divide_message(node, {}, 256_MiB, false), FieldsAre(16, Protocol::simple, 512_KiB));
  const Profile cluster = profile_of("dgx-h100", 2);
  EXPECT_THAT(divide_message(cluster, {}, 1_KiB, true), FieldsAre(1, Protocol::simple, 32_KiB));
  EXPECT_THAT(divide_message(cluster, {}, 256_KiB, true), FieldsAre(2, Protocol::simple, 64_KiB));
  EXPECT_THAT(divide_message(cluster, {}, 1_GiB, true), FieldsAre(4, Protocol::simple, 128_KiB));
}

TEST(NcclP2p, VisitsNodesByTriangularNumbers) {
  std::vector<int> offsets;
  for (const P2pRound& round : p2p_order(profile_of("dgx-h100", 7, 2)).rounds)
    offsets.push_back(round.node_offset * 10 + round.gpu_offset);
  // 0, 1, 3, 6, 10, 15, 21, 28 modulo 8, without 7.
  EXPECT_THAT(offsets, ElementsAre(0, 1, 10, 11, 30, 31, 60, 61, 20, 21, 50, 51, 40, 41));
}

}  // namespace
}  // namespace collsim::nccl
