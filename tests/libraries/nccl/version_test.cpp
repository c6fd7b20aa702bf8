#include "sim/libraries/nccl/environment/version.h"

#include "tests/support/matchers.h"

namespace collsim::nccl {
namespace {

TEST(NcclVersion, ReadsAsPeopleAndLogsWriteIt) {
  for (const char* text : {"2.18", "2.18.3", "v2.18.3-1", "2.18.3+cuda12.2"}) {
    EXPECT_EQ(to_string(parse_version(text, {})), "2.18") << text;
  }
  for (const char* text : {"", "2", "2.", "2.x", "3.1", "2.3", "2.18x", "2.99999999999", "latest"}) {
    EXPECT_THAT([&] { parse_version(text, {"--library-version"}); },
                is_refused_with("--library-version", "2.4 to 2.30"));
  }
}

TEST(NcclVersion, GainsEachAlgorithmWithItsRelease) {
  for (const auto& [algorithm, minor] :
       {std::pair{Algorithm::nvls, 17}, {Algorithm::nvls_tree, 18}, {Algorithm::pat, 23}}) {
    EXPECT_FALSE(Version{minor - 1}.has(algorithm));
    EXPECT_TRUE(Version{minor}.has(algorithm));
  }
}

}  // namespace
}  // namespace collsim::nccl
