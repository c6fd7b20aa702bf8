#include "sim/schedule/expression.h"

#include <gtest/gtest.h>

#include "sim/core/random.h"

namespace collsim {

using namespace symbols;

namespace {

TEST(Expr, WrapsAndRoundsDownBelowZero) {
  EXPECT_EQ(((self - 3) % 8).evaluate({.self = 1}), 6);
  EXPECT_EQ(((self - 3) / 8).evaluate({.self = 1}), -1);
}

TEST(Expr, EvaluatesOnlyTheChoiceMade) {
  const Table table{std::vector{7, 9}};
  const Expr guarded = choose(self < 2, table[self], -1);
  EXPECT_EQ(guarded.evaluate({.self = 1}), 9);
  EXPECT_EQ(guarded.evaluate({.self = 5}), -1);
}

TEST(Expr, ReplacesSymbolsAllAtOnce) {
  const Expr swapped = (10 * self + peer + 100).with({{Symbol::self, peer}, {Symbol::peer, self}});
  EXPECT_EQ(swapped.evaluate({.self = 1, .peer = 2}), 121);
  EXPECT_TRUE(swapped.uses(Symbol::peer));
  EXPECT_FALSE(swapped.uses(Symbol::round));
}

Expr random_expression(Random& random, int depth) {
  if (depth == 0) return std::array<Expr, 3>{self, round, random.between(-5, 5)}[random.between(0, 2)];
  const Expr a = random_expression(random, depth - 1);
  const Expr b = random_expression(random, depth - 1);
  const int divisor = random.between(1, 7);
  const std::array choices{a + b,       a - b, a * b,         a / divisor,
                           a % divisor, a ^ b, smaller(a, b), choose(a < b, a, b + 3)};
  return choices[random.between(0, choices.size() - 1)];
}

TEST(Expr, StaysWithinItsBounds) {
  Random random{1};
  for (int trial = 0; trial < 500; ++trial) {
    const Expr expression = random_expression(random, 3);
    const Interval bounds = expression.bounds({.self = {0, 7}, .round = {0, 3}});
    for (int point = 0; point < 32; ++point) {
      const std::int64_t value = expression.evaluate({.self = point % 8, .round = point / 8});
      ASSERT_TRUE(bounds.overlaps({value, value})) << "trial " << trial;
    }
  }
}

}  // namespace
}  // namespace collsim
