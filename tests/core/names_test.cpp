#include "sim/core/names.h"

#include "tests/support/matchers.h"

namespace collsim {
namespace {

constexpr std::array<Named<int>, 2> shapes{{{"fat-tree", 1}, {"torus", 2}}};

TEST(Names, IgnoreLetterCaseAndTheKindOfDash) { EXPECT_EQ(row_named(shapes, "Fat_Tree", "shape", {}).value, 1); }

TEST(Names, AnUnknownOneListsTheChoices) {
  const auto choose = [] { row_named(shapes, "fat-tre", "shape", {"a.yaml", 3}); };
  EXPECT_THAT(choose, is_refused_with("a.yaml:3: unknown shape 'fat-tre'; choose one of: fat-tree, torus"));
}

}  // namespace
}  // namespace collsim
