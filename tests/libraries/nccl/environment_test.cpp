#include "sim/libraries/nccl/environment/environment.h"

#include "tests/support/matchers.h"

namespace collsim::nccl {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Environment parsed(const std::vector<std::string>& assignments, Version version = {}) {
  return parse_environment(assignments, version);
}

TEST(NcclEnvironment, TakesWhatBenchmarksSet) {
  const Environment environment =
      parsed({"NCCL_ALGO=NVLSTree", "NCCL_PROTO=LL128", "NCCL_NVLS_ENABLE=0", "NCCL_COLLNET_ENABLE=1",
              "NCCL_MNNVL_ENABLE=1", "NCCL_IB_QPS_PER_CONNECTION=2", "NCCL_IB_SPLIT_DATA_ON_QPS=0",
              "NCCL_BUFFSIZE=8388608", "NCCL_MIN_CTAS=24", "NCCL_P2P_NET_CHUNKSIZE=524288", "NCCL_MIN_NCHANNELS=32",
              "NCCL_SOCKET_NTHREADS=2", "NCCL_NSOCKS_PERTHREAD=8", "NCCL_TUNER_PLUGIN=ofi", "NCCL_MIN_CTAS=\"16\""});
  EXPECT_FALSE(environment.nvls_enable);
  EXPECT_EQ(environment.buffsize, 8_MiB);
  EXPECT_EQ(environment.p2p_net_chunksize, 512_KiB);
  EXPECT_EQ(environment.min_ctas, 16);
  EXPECT_EQ(environment.socket_streams(), 16);
  EXPECT_THAT(environment.warnings, ElementsAre(HasSubstr("NCCL_TUNER_PLUGIN is ignored")));
}

TEST(NcclEnvironment, ReadsNumbersAsStrtollDoes) {
  EXPECT_EQ(parsed({"NCCL_BUFFSIZE=0x400000"}).buffsize, 4_MiB);
  EXPECT_EQ(parsed({"NCCL_MIN_CTAS=010"}).min_ctas, 8);
  EXPECT_EQ(parsed({"NCCL_MIN_CTAS=10.0"}).min_ctas, 10);
  EXPECT_THAT([] { parsed({"NCCL_BUFFSIZE=4e6"}); }, is_refused_with("NCCL would read '4e6' as 4"));
  EXPECT_THAT([] { parsed({"NCCL_MIN_CTAS=0x401"}); }, is_refused_with("is 1025"));
}

TEST(NcclEnvironment, TakesAnEmptyValueOrMinusTwoForUnset) {
  EXPECT_FALSE(parsed({"NCCL_P2P_DISABLE=1", "NCCL_P2P_DISABLE="}).p2p_disable);
  EXPECT_EQ(parsed({"NCCL_BUFFSIZE=-2"}).buffsize, 4_MiB);
  EXPECT_THAT([] { parsed({"NCCL_IB_DISABLE=-2"}); }, is_refused_with("NCCL_IB_DISABLE=-2"));
}

TEST(NcclEnvironment, SettlesLimitsAsNcclDoes) {
  EXPECT_EQ(parsed({"NCCL_MAX_CTAS=128"}).max_ctas, 64);
  EXPECT_EQ(parsed({"NCCL_MAX_NCHANNELS=16", "NCCL_MAX_NRINGS=2"}).max_nchannels, 16);
  EXPECT_EQ(parsed({"NCCL_MAX_NRINGS=2", "NCCL_MAX_NCHANNELS=16"}).max_nchannels, 16);
  const Environment environment =
      parsed({"NCCL_MIN_CTAS=8", "NCCL_MAX_CTAS=4", "NCCL_SOCKET_NTHREADS=16", "NCCL_NSOCKS_PERTHREAD=8"});
  EXPECT_EQ(environment.min_ctas, 4);
  EXPECT_EQ(environment.nsocks_perthread, 4);
  EXPECT_THAT(environment.warnings, ElementsAre(HasSubstr("lowered to 4"), HasSubstr("NCCL_MIN_CTAS is lowered")));
}

TEST(NcclEnvironment, LetsALaterListReplaceAnEarlierOne) {
  const Selection<Algorithm> algo = parsed({"NCCL_ALGO=^pat;allreduce:tree,nvls"}).algo;
  EXPECT_THAT(algo.allowed.at(Collective::all_reduce), ElementsAre(Algorithm::tree, Algorithm::nvls));
  EXPECT_TRUE(algo.allows(Collective::all_gather, Algorithm::ring));
  EXPECT_FALSE(algo.allows(Collective::all_gather, Algorithm::pat));
  EXPECT_FALSE(parsed({"NCCL_PROTO=allreduce:^LL"}).proto.covers(Collective::broadcast));
}

TEST(NcclEnvironment, ReadsPathLevelsAsWordsOrNumbers) {
  for (const auto& [text, level] : {std::pair{"0", PathType::loc},
                                    {"1", PathType::pix},
                                    {"2", PathType::pxb},
                                    {"3", PathType::phb},
                                    {"5", PathType::sys},
                                    {"nvl", PathType::nvl}}) {
    EXPECT_EQ(parsed({std::string{"NCCL_P2P_LEVEL="} + text}).p2p_level, level) << text;
  }
  EXPECT_THAT(parsed({"NCCL_P2P_LEVEL=nvl"}).warnings, ElementsAre(HasSubstr("capitals")));
}

TEST(NcclEnvironment, MatchesNicsByPrefixUnlessToldOtherwise) {
  const auto admitted = [](const std::string& list) {
    std::string numbers;
    for (const std::string number : {"0", "1", "10"}) {
      if (parse_nic_filter(list, {}).admits("node3/nic" + number)) numbers += number + " ";
    }
    return numbers;
  };
  EXPECT_EQ(admitted("mlx5"), "0 1 10 ");
  EXPECT_EQ(admitted("mlx5_1"), "1 10 ");
  EXPECT_EQ(admitted("=mlx5_1:1,nic0"), "0 1 ");
  EXPECT_EQ(admitted("^mlx5_1"), "0 ");
  EXPECT_EQ(admitted("^=mlx5_1"), "0 10 ");
  EXPECT_EQ(admitted("mlx5_0:2"), "");
}

TEST(NcclEnvironment, MatchesAFusedNicByItsParts) {
  EXPECT_EQ(parse_nic_filter("=mlx5_1", {}).share_admitted("node3/mlx5_0+mlx5_1"), 0.5);
  EXPECT_TRUE(parse_nic_filter("=mlx5_1", {}).admits("node3/mlx5_1_dma"));
  EXPECT_FALSE(parse_nic_filter("^=mlx5_0,mlx5_1", {}).admits("node3/mlx5_0+mlx5_1"));
}

TEST(NcclEnvironment, WarnsOfTheOtherVariablesOfAJobScript) {
  EXPECT_THAT(parsed({"FI_PROVIDER=efa", "CUDA_DEVICE_MAX_CONNECTIONS=1"}).warnings,
              testing::ElementsAre(testing::StartsWith("FI_PROVIDER is ignored"), testing::StartsWith("CUDA_DEVICE")));
}

TEST(NcclEnvironment, RefusesMythsAndBadValuesAndNamesTheRealThing) {
  for (const auto& test : {std::pair{"NCCL_NCHANNELS=4", "NCCL_MAX_NCHANNELS"},
                           {"NCCL_DAS_SELECT_THRESHOLD_MS=5", "NCCL_ALGO overrides"},
                           {"NCCL_ALGO=DAS", "fixed formula"},
                           {"NCCL_ALGO=Rabenseifner", "PAT"},
                           {"NCCL_ALGO=Rnig", "Tree, Ring"},
                           {"NCCL_ALGO=^", "Tree, Ring"},
                           {"NCCL_ALGO=Ring;Tree", "allreduce:Tree"},
                           {"NCCL_PROTO=alltoall:LL", "reducescatter"},
                           {"NCCL_IB_HCA=mlx5_0:mlx5_1", "commas separate"},
                           {"NCCL_NET_GDR_LEVEL=DMABUF", "PXB"},
                           {"NCCL_MAX_CTAS=2000", "1024"},
                           {"NCCL_BUFFSIZE=8M", "bytes"},
                           {"NCCL_ALGO", "NAME=VALUE"},
                           {"ALGO=Ring", "NCCL_"}}) {
    EXPECT_THAT([&] { parsed({test.first}); }, is_refused_with(std::string{"--env "} + test.first, test.second));
  }
}

TEST(NcclEnvironment, KnowsWhatOlderReleasesLack) {
  EXPECT_THAT([] { parsed({"NCCL_ALGO=allreduce:ring"}, {23}); }, is_refused_with("2.24"));
  const Environment environment = parsed({"NCCL_MAX_CTAS=4"}, {16});
  EXPECT_FALSE(environment.max_ctas);
  EXPECT_THAT(environment.warnings, ElementsAre(HasSubstr("2.17")));
}

}  // namespace
}  // namespace collsim::nccl
