#include "sim/formats/rank_list.h"

#include <string>

#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

using testing::ElementsAre;

std::vector<Rank> ranks_in(const std::string& text) {
  Topology topology = star(16, 50_GBps, 1_us);
  for (Rank rank = 0; rank < 16; ++rank) topology.devices[rank].name = "gpu-" + std::to_string(rank);
  return parse_rank_list(text, topology, {"--ranks"});
}

TEST(RankList, TakesNoFailedFormulaForAComment) {
  EXPECT_THAT([] { ranks_in("0\n#REF!\n2\n"); }, is_refused_with("#REF!", "spreadsheet"));
}

TEST(RankList, EveryWayToTypeItGivesTheSameOrder) {
  for (const char* text : {"12,0-2", "12, 0 - 2,", "12 0..2", "[12, 0, 1, 2]", "12;0\u20132", "12.0\r\n0\r\n\r\n1\r\n2",
                           "gpu-12,GPU-0-gpu-2", "- 12  # the root\n- \"0\"\n- 1-2\n"}) {
    EXPECT_THAT(ranks_in(text), ElementsAre(12, 0, 1, 2)) << text;
  }
  EXPECT_THAT(ranks_in("3-1"), ElementsAre(3, 2, 1));
}

TEST(RankList, RefusesWhatIsNotAListOfRanks) {
  EXPECT_THAT([] { ranks_in(" ,"); }, is_refused_with("--ranks", "no rank"));
  EXPECT_THAT([] { ranks_in("0-3,2"); }, is_refused_with("rank 2 is listed twice"));
  EXPECT_THAT([] { ranks_in("0-16"); }, is_refused_with("'16'", "0 to 15"));
  EXPECT_THAT([] { ranks_in("-1"); }, is_refused_with("unknown rank '-1'"));
  EXPECT_THAT([] { ranks_in("hub"); }, is_refused_with("'hub' is not a rank"));
}

}  // namespace
}  // namespace collsim
