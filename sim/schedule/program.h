// What members do, with every dependency spelt out, in flat arrays. The engine and the verifier both run this.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sim/schedule/payload.h"

namespace collsim {

/// The indexes from `first` up to, but not including, `end`.
struct IndexRange {
  std::int32_t first = 0;
  std::int32_t end = 0;

  std::int32_t size() const { return end - first; }
  bool contains(std::int32_t index) const { return first <= index && index < end; }
  template <typename Item>
  std::span<const Item> of(const std::vector<Item>& items) const {
    return {items.data() + first, items.data() + end};
  }
};

struct Listing;

struct Program {
  struct Send {
    Peers to;
    Peers from;
    IndexRange receivers;  ///< Every peer is among these members.
    Expr size;             ///< Of one transfer, in slots. One of no slots, or from a member to itself, is free.
    Action action = Action::copy;
    bool in_switches = false;
    std::int32_t step = 0;
    std::shared_ptr<const Payload> payload;  ///< Which slots; not for timing. Plain traffic has none.

    bool is_switch_sum() const { return in_switches && action == Action::reduce; }
    /// In the switches, `self` is the root of a tree, and these are the members at the ends of its branches.
    const Peers& branches() const { return is_switch_sum() ? from : to; }
  };

  /// Holds a step until some rounds of a send have arrived, and have been reduced if they are to be. A member waits for
  /// its own arrivals; but if the send has only one possible receiver, anyone can wait for that one's.
  struct Wait {
    std::int32_t send = 0;
    std::int32_t rounds = 1;
    bool keeps_pace = false;  ///< The send is in the same repeat: add the waiting step's round to `rounds`.

    std::int32_t rounds_needed(std::int32_t round_now) const { return rounds + (keeps_pace ? round_now : 0); }
  };

  struct Step {
    IndexRange waits;
    IndexRange sends;
    IndexRange repeat;  ///< The steps of the repeat that this one is in.
    std::int32_t rounds = 1;
  };

  /// Each of the members runs the steps by itself.
  struct Lane {
    IndexRange members;
    IndexRange steps;
  };

  int members = 1;
  std::int64_t slots = 1;
  std::vector<Lane> lanes;
  std::vector<Step> steps;
  std::vector<Send> sends;
  std::vector<Wait> waits;
  /// If it was built from one. That says what the sends carry, in place of their payloads.
  std::shared_ptr<const Listing> listing;

  /// Whether a member makes the same transfers in every round of the step.
  bool is_steady(const Step& step) const {
    return std::ranges::none_of(step.sends.of(sends), [](const Send& send) {
      return send.to.count.uses(Symbol::round) || send.to.member.uses(Symbol::round) || send.size.uses(Symbol::round);
    });
  }
};

/// A member's place in a lane. It unrolls the repeats as it goes.
struct Cursor {
  std::int32_t step = 0;
  std::int32_t round = 0;

  /// After the lane's last step, `step` is the end of the lane.
  void advance(const Program& program) {
    const Program::Step& done = program.steps[step];
    if (++step < done.repeat.end) return;
    if (++round < done.rounds) {
      step = done.repeat.first;
    } else {
      round = 0;
    }
  }
};

/// Calls `visit(bindings)` for each of the peers that `member` has in one round.
template <typename Visit>
void for_each_peer(const Peers& peers, int member, int round_now, const Visit& visit) {
  Bindings bindings{.self = member, .round = round_now};
  const std::int64_t count = peers.count.evaluate(bindings);
  for (; bindings.branch < count; ++bindings.branch) {
    bindings.peer = peers.member.evaluate(bindings);
    visit(bindings);
  }
}

}  // namespace collsim
