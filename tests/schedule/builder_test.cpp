#include "sim/schedule/builder.h"

#include <gmock/gmock.h>

#include "sim/schedule/compose.h"

namespace collsim {

using namespace symbols;

namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;

std::vector<Program::Wait> waits_of(const Program& program, int step) {
  const auto waits = program.steps[step].waits.of(program.waits);
  return {waits.begin(), waits.end()};
}

Pattern passing_round(int p, const Payload& payload) {
  return Pattern{.members = p, .slots = 2 * p}.repeat(p - 1, {shift(p, 1), payload});
}

TEST(Builder, ARoundWaitsForTheOneBeforeAndAStepForAllOfThem) {
  const Pattern pass = passing_round(8, slot((self - round) % 8));
  const Program program = build(then(pass, pass));
  EXPECT_THAT(waits_of(program, 0), ElementsAre(FieldsAre(0, 0, true)));
  EXPECT_THAT(waits_of(program, 1), ElementsAre(FieldsAre(0, 7, false), FieldsAre(1, 0, true)));
}

TEST(Builder, ReadingTheInputWaitsForNothing) {
  const Program program = build(passing_round(8, {.source = {Buffer::input, peer}, .target = {Buffer::output, self}}));
  EXPECT_THAT(program.waits, IsEmpty());
}

TEST(Builder, LanesOnDifferentSlotsDoNotWaitForEachOther) {
  const Expr block = (self - round) % 8;
  const Program program = build(pipelined(passing_round(8, slot(block)), passing_round(8, slot(block + 8))));
  EXPECT_THAT(waits_of(program, 1), ElementsAre(FieldsAre(1, 0, true)));
}

TEST(Builder, ACascadeWaitsForItself) {
  const Program program = build(Pattern{.members = 4}.cascade({only_if(self < 3, shift(4, 1)), slot(0)}));
  EXPECT_THAT(waits_of(program, 0), ElementsAre(FieldsAre(0, 1, true)));
}

TEST(Builder, AProgramDoesNotGrowWithTheMembers) {
  const Program program = build(passing_round(1 << 20, slot((self - round) % (1 << 20))));
  EXPECT_EQ(program.lanes.size() + program.steps.size() + program.sends.size() + program.waits.size(), 4);
}

}  // namespace
}  // namespace collsim
