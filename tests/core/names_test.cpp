#include "sim/core/names.h"

#include "sim/core/spelling.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

constexpr std::array<Named<int>, 2> shapes{{{"fat-tree", 1}, {"torus", 2}}};

TEST(Names, IgnoreLetterCaseAndTheKindOfDash) { EXPECT_EQ(row_named(shapes, "Fat_Tree", "shape", {}).value, 1); }

TEST(Names, AnUnknownOneListsTheChoices) {
  const auto choose = [] { row_named(shapes, "fat-tre", "shape", {"a.yaml", 3}); };
  EXPECT_THAT(
      choose,
      is_refused_with("a.yaml:3: unknown shape 'fat-tre'; choose one of: fat-tree, torus; did you mean 'fat-tree'?"));
}

TEST(Names, TheNearestIsSuggested) {
  const std::vector<std::string_view> choices{"size", "stepsize", "count", "binary-tree", "nvls-tree", "routing"};
  for (const std::string_view given : {"sizes", "siez", "sise", "S_I_Z_E"})
    EXPECT_EQ(did_you_mean(given, choices), "; did you mean 'size'?") << given;
  EXPECT_EQ(did_you_mean("cnt", choices), "; did you mean 'count'?");
  EXPECT_EQ(did_you_mean("tree", choices), "; did you mean 'binary-tree' or 'nvls-tree'?");
  for (const std::string_view given : {"", "--", "s", "colour", "mesh"}) EXPECT_EQ(did_you_mean(given, choices), "");
  EXPECT_EQ(did_you_mean("gpu", std::vector<std::string_view>{"gpu0", "gpu1", "gpu2", "gpu3"}), "");
}

}  // namespace
}  // namespace collsim
