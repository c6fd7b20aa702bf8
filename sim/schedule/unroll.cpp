#include "sim/schedule/unroll.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <stdexcept>
#include <utility>

namespace collsim {
namespace {

/// Numbers the steps as a pattern means them: as if its lanes ran one after another.
class Unroller {
 public:
  explicit Unroller(const Program& program)
      : program_{program}, listing_{.members = program.members, .slots = static_cast<int>(program.slots)} {
    for (std::int32_t lane = 0; lane < std::ssize(program.lanes); ++lane) add_lane(lane);
    keep_other_waits();
  }

  Listing take() { return std::move(listing_); }

 private:
  using Delivery = std::array<std::int32_t, 3>;  // Send, round, receiver.

  void add_lane(std::int32_t lane) {
    const auto [members, steps] = program_.lanes[lane];
    std::map<std::int32_t, std::int32_t> rounds_had;  // By send.
    std::vector<std::vector<std::int32_t>> pending(program_.members);
    for (Cursor cursor{steps.first}; cursor.step != steps.end; cursor.advance(program_)) {
      const std::size_t first = listing_.transfers.size();
      for (int member = members.first; member < members.end; ++member) add_sends(lane, member, cursor);
      for (const Program::Wait& wait : program_.steps[cursor.step].waits.of(program_.waits)) {
        for (std::int32_t& had = rounds_had[wait.send]; had < wait.rounds_needed(cursor.round); ++had)
          note_arrivals(wait.send, had, pending);
      }
      // A member that sends nothing in this step leaves its waits to the next step in which it does.
      for (std::size_t index = first; index < listing_.transfers.size(); ++index)
        awaited_.push_back(std::exchange(pending[listing_.transfers[index].from], {}));
      number_steps(first);
    }
  }

  void add_sends(std::int32_t lane, int member, const Cursor& cursor) {
    const IndexRange sends = program_.steps[cursor.step].sends;
    for (std::int32_t index = sends.first; index < sends.end; ++index) {
      const Program::Send& send = program_.sends[index];
      if (!send.payload || send.payload->size) throw std::logic_error{"this kind of send can't be listed"};
      const Payload& payload = *send.payload;
      for_each_peer(send.to, member, cursor.round, [&](Bindings bindings) {
        std::vector<SlotRun> runs;
        for (const std::int64_t count = payload.count.evaluate(bindings); bindings.item < count; ++bindings.item) {
          extend(runs, {static_cast<std::int32_t>(payload.source.index.evaluate(bindings)),
                        static_cast<std::int32_t>(payload.target.index.evaluate(bindings))});
        }
        const auto receiver = static_cast<std::int32_t>(bindings.peer);
        deliveries_[{index, cursor.round, receiver}].push_back(
            listing_.add({member, receiver, next_step_, lane, send.action, payload.source.buffer, payload.target.buffer,
                          send.in_switches},
                         runs));
      });
    }
  }

  void note_arrivals(std::int32_t send, std::int32_t round_now, std::vector<std::vector<std::int32_t>>& pending) const {
    const auto end = deliveries_.lower_bound({send, round_now + 1, 0});
    for (auto entry = deliveries_.lower_bound({send, round_now, 0}); entry != end; ++entry)
      std::ranges::copy(entry->second, std::back_inserter(pending[entry->first[2]]));
  }

  /// In a cascade, each member's transfers come a step after those that it waits for.
  void number_steps(std::size_t first) {
    std::vector<Transfer>& transfers = listing_.transfers;
    std::vector<std::int32_t> step_of(program_.members, next_step_);
    for (int pass = 0, moved = 1; moved > 0; ++pass) {
      if (pass > program_.members) throw std::logic_error{"a cascade waits in a circle"};
      moved = 0;
      for (std::size_t index = first; index < transfers.size(); ++index) {
        std::int32_t& step = step_of[transfers[index].from];
        for (const std::int32_t earlier : awaited_[index]) step = std::max(step, transfers[earlier].step + 1);
        if (std::exchange(transfers[index].step, step) != step) ++moved;
      }
    }
    next_step_ = std::ranges::max(step_of) + 1;
  }

  /// The builder is cautious, so a pattern may wait for more than its slots call for.
  void keep_other_waits() {
    const SlotWaits by_slots = slot_waits(listing_);
    std::set<std::pair<std::int32_t, std::int32_t>> had;  // A lane, and a transfer that it has waited for.
    listing_.for_each_step([&](std::span<const std::int32_t> step) {
      for (const std::int32_t index : step) {
        for (const std::int32_t writer : by_slots.of(index)) had.emplace(listing_.transfers[index].lane, writer);
      }
      for (const std::int32_t index : step) {
        Transfer& transfer = listing_.transfers[index];
        transfer.after.first = static_cast<std::int32_t>(listing_.after.size());
        std::ranges::copy_if(awaited_[index], std::back_inserter(listing_.after), [&](std::int32_t earlier) {
          return !had.contains({transfer.lane, earlier});
        });
        transfer.after.end = static_cast<std::int32_t>(listing_.after.size());
      }
    });
  }

  const Program& program_;
  Listing listing_;
  std::int32_t next_step_ = 0;
  std::map<Delivery, std::vector<std::int32_t>> deliveries_;
  std::vector<std::vector<std::int32_t>> awaited_;  // For each transfer, as the program has it.
};

}  // namespace

std::shared_ptr<const Listing> listing_of(const Program& program) {
  return program.listing ? program.listing : std::make_shared<const Listing>(Unroller{program}.take());
}

}  // namespace collsim
