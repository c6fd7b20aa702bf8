// One part of a schedule as its author writes it, a transfer at a time. Errors and flaws name the author's lines.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sim/core/error.h"
#include "sim/formats/schedules/json_format.h"
#include "sim/schedule/verifier/goal.h"

namespace collsim {

/// Where the slots of `source` land: `into` if that is given, and else the same slots, of the output if they are input.
struct SlotMove {
  SlotMove(SlotList source, std::optional<SlotList> into, const Location& where);

  Buffer from;
  Buffer to;
  std::vector<SlotRun> runs;
};

class ListingDraft {
 public:
  /// `slots_moved` is what the earlier parts count towards the limit.
  ListingDraft(Collective collective, int ranks, int slots, Location where, std::int64_t slots_moved = 0);

  /// As `Listing::add`, but it refuses a rank that does not exist, and a schedule past the limits.
  void add(const Transfer& transfer, std::span<const SlotRun> runs, std::span<const std::int32_t> after, int line);
  std::int64_t slots_moved() const { return slots_moved_; }

  /// `ranks` has the rank that each member is called by.
  std::optional<FileFlaw> flaw(const std::vector<Rank>& ranks) const;
  /// `stored` gets the lines.
  std::shared_ptr<const Program> build_for(StoredSchedule& stored) &&;

 private:
  Goal goal_;
  Location where_;
  std::int64_t slots_moved_;
  Listing listing_;
  std::vector<int> lines_;  // For each transfer.
};

}  // namespace collsim
