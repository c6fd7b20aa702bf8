#include "sim/schedule/verifier/verifier.h"

#include <gmock/gmock.h>

#include "sim/schedule/builder.h"
#include "sim/schedule/compose.h"

namespace collsim {

using namespace symbols;

namespace {

using Kind = Flaw::Kind;

constexpr int p = 4;

auto is_flaw(Kind kind, const std::string& text) {
  return testing::Optional(
      testing::AllOf(testing::Field(&Flaw::kind, kind), testing::ResultOf(describe, testing::HasSubstr(text))));
}

/// A ring all-reduce, when both phases have p - 1 rounds and the offset is 1.
Pattern ring(int reducing_rounds = p - 1, int copying_rounds = p - 1, int offset = 1) {
  return Pattern{.members = p, .slots = p}
      .repeat(reducing_rounds, {shift(p, 1), slot((self - round) % p), Action::reduce})
      .repeat(copying_rounds, {shift(p, 1), slot((self + offset - round) % p)});
}

std::optional<Flaw> as_all_reduce(const Program& program) { return verify(program, Collective::all_reduce); }

TEST(Verifier, AcceptsARing) { EXPECT_EQ(as_all_reduce(build(ring())), std::nullopt); }

TEST(Verifier, FindsALostContribution) {
  EXPECT_THAT(as_all_reduce(build(ring(p - 2))), is_flaw(Kind::lost_contribution, "ends up without member"));
  EXPECT_THAT(as_all_reduce(build(ring(p - 1, p - 2))), is_flaw(Kind::lost_contribution, "ends up without member"));
  EXPECT_THAT(as_all_reduce(build(ring(p - 1, p - 1, 0))), is_flaw(Kind::lost_contribution, "step 1, round 0"));
}

TEST(Verifier, NamesTheRoundThatDoublesAContribution) {
  EXPECT_THAT(as_all_reduce(build(ring(p))), is_flaw(Kind::doubled_contribution, "step 0, round 3"));
}

TEST(Verifier, FindsAReadThatDoesNotWaitForItsData) {
  Program hasty = build(ring());
  hasty.steps[0].waits = {};
  EXPECT_THAT(as_all_reduce(hasty), is_flaw(Kind::unready_read, "step 0, round 1"));
}

TEST(Verifier, FindsAReadOfAnEmptySlot) {
  const Payload from_scratch{.source = {Buffer::scratch, 0}, .target = {Buffer::output, 0}};
  EXPECT_THAT(as_all_reduce(build(Pattern{.members = p}.step({shift(p, 1), from_scratch}))),
              is_flaw(Kind::unready_read, "member 0, step 0, round 0: scratch slot 0"));
}

TEST(Verifier, FindsTwoCopiesToOneSlot) {
  EXPECT_THAT(as_all_reduce(build(Pattern{.members = p}.step({everyone_else(p), slot(0)}))),
              is_flaw(Kind::race, "written twice"));
}

TEST(Verifier, FindsLanesThatRaceForASlot) {
  // The second lane may add the partner's data to slot 0 before the first has read it.
  const Pattern reading =
      Pattern{.members = 2}.step({swap_with(self ^ 1), {.source = {}, .target = {Buffer::scratch}}});
  const Pattern adding = Pattern{.members = 2}
                             .step({swap_with(self ^ 1), {.source = {Buffer::input}}, Action::reduce})
                             .step({swap_with(self), {.source = {}, .target = {Buffer::scratch, 1}}});
  EXPECT_EQ(as_all_reduce(build(then(reading, adding))), std::nullopt);
  EXPECT_THAT(as_all_reduce(build(pipelined(reading, adding))), is_flaw(Kind::race, "nothing says which goes first"));
}

TEST(Verifier, FindsADeadlock) {
  EXPECT_THAT(as_all_reduce(build(Pattern{.members = p}.cascade({shift(p, 1), slot(0), Action::reduce}))),
              is_flaw(Kind::deadlock, "waits for ever"));
}

TEST(Verifier, FindsDataInTheWrongSlot) {
  const Payload not_transposed{.source = {Buffer::input, self}, .target = {Buffer::output, self}};
  const Program program = build(Pattern{.members = p, .slots = p}.step({everyone_else(p), not_transposed}));
  EXPECT_THAT(verify(program, Collective::all_to_all), is_flaw(Kind::wrong_data, "not of slot"));
}

TEST(Verifier, FindsPeersAndSlotsThatDoNotExist) {
  EXPECT_THAT(as_all_reduce(build(Pattern{.members = 3}.step({swap_with(self ^ 1), slot(0)}))),
              is_flaw(Kind::malformed, "peer 3 does not exist"));
  EXPECT_THAT(as_all_reduce(build(Pattern{.members = p}.step({shift(p, 1), slot(1)}))),
              is_flaw(Kind::malformed, "output slot 1 does not exist"));
}

TEST(Verifier, FindsSendersAndReceiversThatDisagree) {
  EXPECT_THAT(as_all_reduce(build(Pattern{.members = p}.step({swap_with(0), slot(0), Action::reduce}))),
              is_flaw(Kind::malformed, "expects 1 transfers and gets 4"));
}

TEST(Verifier, FindsARankThatIsOnAChannelTwice) {
  const Schedule schedule{{{std::make_shared<Program>(build(ring())), {{0, 1, 2, 2}}, 1_KiB}}};
  EXPECT_THAT(verify(schedule, Collective::all_reduce), is_flaw(Kind::malformed, "3 distinct ranks"));
}

}  // namespace
}  // namespace collsim
