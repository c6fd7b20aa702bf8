#include "sim/formats/schedules/listing_draft.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "sim/formats/schedules/file_limits.h"
#include "sim/schedule/verifier/listed.h"

namespace collsim {
namespace {

constexpr std::int64_t most_slots_moved = 8 * most_slots_verified;

class RankTerms final : public Terms {
 public:
  explicit RankTerms(const std::vector<Rank>& ranks) : ranks_{ranks} {}
  std::string member(int member) const override { return fmt::format("rank {}", ranks_[member]); }

 private:
  const std::vector<Rank>& ranks_;
};

std::vector<SlotRun> paired(SlotList source, SlotList target, const Location& where) {
  std::vector<SlotRun> runs;
  auto from = source.ranges.begin();
  auto to = target.ranges.begin();
  while (from != source.ranges.end() && to != target.ranges.end()) {
    const std::int32_t count = std::min(from->size(), to->size());
    extend(runs, {from->first, to->first, count});
    if ((from->first += count) == from->end) ++from;
    if ((to->first += count) == to->end) ++to;
  }
  if (from != source.ranges.end() || to != target.ranges.end())
    throw InputError{where, "'slots' and 'into' must name equally many slots"};
  return runs;
}

}  // namespace

SlotMove::SlotMove(SlotList source, std::optional<SlotList> into, const Location& where) : from{source.buffer} {
  if (!into) into = {from == Buffer::input ? Buffer::output : from, source.ranges};
  to = into->buffer;
  runs = paired(std::move(source), std::move(*into), where);
}

ListingDraft::ListingDraft(Collective collective, int ranks, int slots, Location where, std::int64_t slots_moved)
    : goal_{collective, ranks, slots},
      where_{std::move(where)},
      slots_moved_{slots_moved},
      listing_{.members = ranks, .slots = slots} {
  require_verifiable(ranks, slots, where_);
  if (!goal_.is_well_formed())
    throw InputError{where_, fmt::format("{} slots do not divide among {} ranks", slots, ranks)};
}

void ListingDraft::add(const Transfer& transfer, std::span<const SlotRun> runs, std::span<const std::int32_t> after,
                       int line) {
  const int ranks = listing_.members;
  const int part_line = std::exchange(where_.line, line);  // A new location for each transfer would copy the path.
  for (const int member : {transfer.from, transfer.to}) {
    if (member < 0 || member >= ranks)
      throw InputError{where_, fmt::format("there is no rank {}; they are 0 to {}", member, ranks - 1)};
  }
  // A flow in the switches takes room for every rank.
  if (transfer.in_switches) slots_moved_ += ranks;
  for (const SlotRun& run : runs) {
    require_verifiable(ranks, std::int64_t{std::max(run.source, run.target)} + run.count, where_);
    if ((slots_moved_ += run.count) > most_slots_moved)
      throw InputError{where_, fmt::format("the transfers move more slots than the limit of {}", most_slots_moved)};
  }
  where_.line = part_line;
  listing_.add(transfer, runs, after);
  lines_.push_back(line);
}

std::optional<FileFlaw> ListingDraft::flaw(const std::vector<Rank>& ranks) const {
  const RankTerms terms{ranks};
  const std::optional<Flaw> flaw = verify(listing_, goal_, terms);
  if (!flaw) return std::nullopt;
  return FileFlaw{.kind = flaw->kind,
                  .line = flaw->transfer ? lines_[*flaw->transfer] : where_.line,
                  .rank = ranks[flaw->member],
                  .step = flaw->moment ? std::optional{flaw->moment->step} : std::nullopt,
                  .chunk = flaw->slot ? terms.place(*flaw->slot) : "",
                  .cause = flaw->cause};
}

std::shared_ptr<const Program> ListingDraft::build_for(StoredSchedule& stored) && {
  auto program = std::make_shared<const Program>(build(std::move(listing_)));
  stored.lines[program] = std::move(lines_);
  return program;
}

}  // namespace collsim
