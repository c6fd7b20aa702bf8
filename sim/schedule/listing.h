// A schedule as an explicit list of transfers, for those that no formula describes: files, and synthesized ones.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/schedule/program.h"

namespace collsim {

/// `count` slots in a row, from `source` on at the sender to `target` on at the receiver.
struct SlotRun {
  std::int32_t source = 0;
  std::int32_t target = 0;
  std::int32_t count = 1;
};

struct Transfer {
  std::int32_t from = 0;  ///< Members. They are the same for a local copy.
  std::int32_t to = 0;
  std::int32_t step = 0;
  /// Of the sender. Its transfers of one lane and step are issued together, once those of the step before have drained.
  std::int32_t lane = 0;
  Action action = Action::copy;
  Buffer source = Buffer::output;
  Buffer target = Buffer::output;
  /// Switches make one flow of such transfers of a lane and step, if they copy the same slots of one member or add to
  /// the same slots. One from a member to itself then adds no data, only that member's way up to the switch and back.
  bool in_switches = false;
  std::optional<std::int32_t> size;  ///< In slots' worth, if that is not the number of its slots.
  IndexRange runs;                   ///< `Listing::add` sets these two.
  IndexRange after;

  bool is_own_branch() const { return in_switches && from == to; }
};

/// The result is as if the steps ran in the order of their numbers, each reading what the steps before it left. In fact
/// a step is no barrier: a transfer waits only for its lane, and for the transfers that wrote what it reads. The
/// transfers may be listed in any order. A rooted collective's root is member 0.
struct Listing {
  int members = 1;
  int slots = 1;  ///< In the input buffer, and in the output buffer.
  std::vector<Transfer> transfers;
  std::vector<SlotRun> runs;
  std::vector<std::int32_t> after;

  /// Gives the transfer's index. It also waits for those in `also_after`, which must be of earlier steps.
  std::int32_t add(Transfer transfer, std::span<const SlotRun> its_runs, std::span<const std::int32_t> also_after = {});
  std::int32_t add(const Transfer& transfer, const SlotRun& run) { return add(transfer, {&run, 1}); }

  std::int64_t size_of(const Transfer& transfer) const;

  /// Calls `visit(indexes)` with the transfers of each step in turn.
  template <typename Visit>
  void for_each_step(const Visit& visit) const {
    const std::vector<std::int32_t> order = in_step_order();
    for (auto first = order.begin(), end = first; first != order.end(); first = end) {
      while (end != order.end() && transfers[*end].step == transfers[*first].step) ++end;
      visit(std::span<const std::int32_t>{first, end});
    }
  }
  std::vector<std::int32_t> in_step_order() const;

  /// Calls `visit(source, target)` for each slot of the transfer.
  template <typename Visit>
  void for_each_slot(const Transfer& transfer, const Visit& visit) const {
    for (const SlotRun& run : transfer.runs.of(runs)) {
      for (std::int32_t item = 0; item < run.count; ++item) visit(run.source + item, run.target + item);
    }
  }
};

/// Adds one more run, as part of the last if it goes on from there.
void extend(std::vector<SlotRun>& runs, const SlotRun& run);

/// For each transfer, those that wrote what it reads. One that its lane has waited for already may be left out.
struct SlotWaits {
  std::vector<IndexRange> ranges;
  std::vector<std::int32_t> writers;

  std::span<const std::int32_t> of(std::int32_t transfer) const { return ranges[transfer].of(writers); }
};

SlotWaits slot_waits(const Listing& listing);

/// The members must exist, and no slot may be negative. The program keeps the listing, for the verifier and for files.
Program build(Listing listing);

}  // namespace collsim
