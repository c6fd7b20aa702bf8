#include "sim/libraries/hccl/settings.h"

#include "tests/support/matchers.h"

namespace collsim::hccl {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Settings parsed(const std::vector<std::string>& assignments) { return parse_settings(assignments); }

TEST(HcclSettings, NameAnAlgorithmForAllCollectivesOrForEach) {
  EXPECT_EQ(parsed({"HCCL_ALGO=level0:NA;level1:H-D_R"}).algorithm_for(Collective::reduce), Algorithm::rhd);
  const Settings each = parsed({"HCCL_ALGO=allreduce=level0:NA;level1:ring/allgather=level0:NA;level1:NB"});
  EXPECT_EQ(each.algorithm_for(Collective::all_reduce), Algorithm::ring);
  EXPECT_EQ(each.algorithm_for(Collective::all_gather), Algorithm::nb);
  EXPECT_EQ(each.algorithm_for(Collective::broadcast), std::nullopt);
}

TEST(HcclSettings, TakeQuotesSpacesAndAnyLetterCase) {
  const Settings settings = parsed({"hccl_algo = \"level0:na; level1:nhr;\"", "HCCL_BUFFSIZE='2048'\r",
                                    "HCCL_DETERMINISTIC=Strict", "HCCL_OP_EXPANSION_MODE=\"AIV\""});
  EXPECT_EQ(settings.algorithm, Algorithm::nhr);
  EXPECT_EQ(settings.buffer, 2_GiB);
  EXPECT_TRUE(settings.is_deterministic);
  EXPECT_TRUE(settings.uses_vector_cores);
  EXPECT_THAT(settings.warnings, testing::IsEmpty());
}

TEST(HcclSettings, WarnOfWhatTheModelLacks) {
  EXPECT_THAT(parsed({"HCCL_CONNECT_TIMEOUT=600", "NCCL_ALGO=Ring", "HCCL_ALGO=level1:AHC;level2:ring",
                      "HCCL_OP_EXPANSION_MODE=AI_CPU"})
                  .warnings,
              ElementsAre(HasSubstr("HCCL_CONNECT_TIMEOUT is ignored"), HasSubstr("NCCL_ALGO is ignored"),
                          HasSubstr("AHC is modelled as NHR"), HasSubstr("level2 is ignored"),
                          HasSubstr("AI_CPU is modelled as HOST")));
}

TEST(HcclSettings, RefuseWhatIsWrongAndSayWhatIsRight) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"HCCL_ALGO=ring", "level0:NA;level1:ring"}, {"HCCL_ALGO=level0:ring", "level0 takes only NA"},
      {"HCCL_ALGO=level1:tree", "H-D_R"},          {"HCCL_ALGO=allsum=level1:ring", "reducescatter"},
      {"HCCL_BUFFSIZE=200M", "the size in MB"},    {"HCCL_BUFFSIZE=0", "the size in MB"},
      {"HCCL_RDMA_QPS_PER_CONNECTION=33", "32"},   {"HCCL_BUFFSIZE", "NAME=VALUE"},
      {"BUFFSIZE=200", "names start with HCCL_"}};
  for (const auto& wrong : cases)
    EXPECT_THAT([&] { parsed({wrong.first}); }, is_refused_with("--env " + wrong.first, wrong.second));
}

}  // namespace
}  // namespace collsim::hccl
