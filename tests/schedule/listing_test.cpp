#include "sim/schedule/listing.h"

#include <gmock/gmock.h>

#include "sim/schedule/verifier/verifier.h"

namespace collsim {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

/// Members 1 and 2 add to member 0, which hands the sum back. The later step is listed first.
Listing star() {
  Listing listing{.members = 3};
  for (const int leaf : {1, 2}) listing.add({.from = 0, .to = leaf, .step = 7, .lane = leaf}, SlotRun{});
  for (const int leaf : {1, 2}) listing.add({.from = leaf, .to = 0, .step = 3, .action = Action::reduce}, SlotRun{});
  return listing;
}

std::vector<std::int32_t> waits_of(const Listing& listing, std::int32_t transfer) {
  const SlotWaits waits = slot_waits(listing);
  return {waits.of(transfer).begin(), waits.of(transfer).end()};
}

Flaw flaw_in(const Listing& listing) { return verify(build(listing), Collective::all_reduce).value(); }

TEST(Listing, WaitsForEveryTermOfWhatItReads) {
  EXPECT_THAT(waits_of(star(), 0), UnorderedElementsAre(2, 3));
  EXPECT_THAT(waits_of(star(), 1), UnorderedElementsAre(2, 3));
  EXPECT_THAT(waits_of(star(), 2), IsEmpty());
  EXPECT_EQ(verify(build(star()), Collective::all_reduce), std::nullopt);
}

TEST(Listing, WaitsForNothingThatACopyHasReplaced) {
  Listing listing = star();
  listing.add({.from = 1, .to = 0, .step = 8}, SlotRun{});
  const std::int32_t reader = listing.add({.from = 0, .to = 2, .step = 9}, SlotRun{});
  EXPECT_THAT(waits_of(listing, reader), ElementsAre(reader - 1));
}

TEST(Listing, IssuesTheTransfersOfOneLaneAndStepTogether) {
  Listing listing = star();
  EXPECT_EQ(build(listing).lanes.size(), 4U);
  listing.transfers[1].lane = listing.transfers[0].lane;
  const Program program = build(listing);
  EXPECT_EQ(program.lanes.size(), 3U);
  EXPECT_EQ(program.steps.size(), 3U);
  EXPECT_EQ(program.waits.size(), 2U);
}

TEST(Listing, NamesTheTransferThatGoesWrong) {
  Listing early = star();
  early.transfers[1].step = 3;
  EXPECT_EQ(flaw_in(early).kind, Flaw::Kind::lost_contribution);
  EXPECT_EQ(flaw_in(early).transfer, 1);

  Listing twice = star();
  twice.add({.from = 1, .to = 0, .step = 4, .action = Action::reduce}, SlotRun{});
  EXPECT_EQ(flaw_in(twice).kind, Flaw::Kind::doubled_contribution);
  EXPECT_EQ(flaw_in(twice).transfer, 4);

  Listing racing = star();
  racing.transfers[3].action = Action::copy;
  EXPECT_EQ(flaw_in(racing).kind, Flaw::Kind::race);
}

}  // namespace
}  // namespace collsim
