// Walks every member through its lanes, and holds each back until what its next step reads has arrived.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "sim/engine/inboxes.h"

namespace collsim {

using RunnerId = std::int32_t;
/// The drained flow that lets something go on, as its place among those of the instant.
using Cause = std::optional<std::int32_t>;

class Lanes {
 public:
  /// One member, on its way through one lane of one part.
  struct Runner {
    std::int32_t part = 0;
    std::int32_t member = 0;
    IndexRange steps;
    Cursor cursor;
    std::int32_t chunk = 0;
    std::int32_t in_flight = 0;              ///< The transfers that hold the lane.
    std::int32_t waits_passed = 0;           ///< Of the step at the cursor.
    RunnerId next_waiter = Inboxes::nobody;  ///< On the same inbox.
  };

  explicit Lanes(std::span<const Part> parts);

  std::size_t size() const { return runners_.size(); }
  const Runner& operator[](RunnerId id) const { return runners_[id]; }
  /// Of these parts, which must be idle.
  bool are_finished(IndexRange parts) const;
  void start_again(IndexRange parts);

  /// Lets every runner go on that can. `issue(id, step, turn, cause)` starts the sends of the step at the runner's
  /// cursor, and gives the number that hold the lane.
  template <typename Issue>
  void run(const Issue& issue) {
    // A free transfer can wake another runner, so the list may grow under the loop.
    std::size_t next = 0;
    while (next < woken_.size()) resume(woken_[next++], issue);
    woken_.clear();
  }

  /// One of the transfers that hold the runner has drained.
  void release(RunnerId id, Cause cause) {
    if (--runners_[id].in_flight == 0) woken_.push_back({id, cause});
  }

  /// The data of a transfer is ready at its receiver.
  void deliver(std::int32_t part, std::int32_t send, int sender, int receiver, Turn turn, Cause cause) {
    wake(arrivals_[part].record(send, receiver, turn), cause);
    if (receipts_[part]) wake(receipts_[part]->record(send, sender, turn), cause);
  }

 private:
  struct Woken {
    RunnerId id = 0;
    Cause cause;
  };

  void wake(Inboxes::Inbox* inbox, Cause cause) {
    if (inbox == nullptr) return;
    RunnerId id = std::exchange(inbox->first_waiter, Inboxes::nobody);
    for (; id != Inboxes::nobody; id = runners_[id].next_waiter) woken_.push_back({id, cause});
  }

  /// If it has not, the runner joins its waiters.
  bool has_reached(Inboxes::Inbox& inbox, Turn turns, RunnerId id) {
    if (inbox.complete < turns) runners_[id].next_waiter = std::exchange(inbox.first_waiter, id);
    return inbox.complete >= turns;
  }

  template <typename Issue>
  void resume(Woken woken, const Issue& issue) {
    Runner& runner = runners_[woken.id];
    const Part& part = parts_[runner.part];
    const Program& program = *part.program;
    while (runner.in_flight == 0) {
      if (runner.cursor.step == runner.steps.end) {
        if (++runner.chunk == part.chunks) return;
        runner.cursor.step = runner.steps.first;
      }
      const Program::Step& step = program.steps[runner.cursor.step];
      const Turn turn = runner.chunk * step.rounds + runner.cursor.round;
      if (!has_data(woken.id, program, step) || (part.window > 0 && !has_room(woken.id, step, turn - part.window)))
        return;
      runner.waits_passed = 0;
      runner.in_flight = issue(woken.id, step, turn, woken.cause);
      runner.cursor.advance(program);
    }
  }

  bool has_data(RunnerId id, const Program& program, const Program::Step& step) {
    Runner& runner = runners_[id];
    for (; runner.waits_passed < step.waits.size(); ++runner.waits_passed) {
      const Program::Wait& wait = program.waits[step.waits.first + runner.waits_passed];
      const std::int32_t rounds = wait.rounds_needed(runner.cursor.round);
      if (rounds == 0) continue;
      const Turn earlier = runner.chunk == 0 ? 0 : runner.chunk * program.steps[program.sends[wait.send].step].rounds;
      if (!has_reached(arrivals_[runner.part].of(wait.send, runner.member), earlier + rounds, id)) return false;
    }
    return true;
  }

  /// Whether the turn that leaves the window has been delivered.
  bool has_room(RunnerId id, const Program::Step& step, Turn leaving) {
    const Runner& runner = runners_[id];
    for (std::int32_t send = step.sends.first; send < step.sends.end; ++send) {
      if (!has_reached(receipts_[runner.part]->of(send, runner.member), leaving + 1, id)) return false;
    }
    return true;
  }

  std::span<const Part> parts_;
  std::vector<Inboxes> arrivals_;                 // For each part.
  std::vector<std::optional<Inboxes>> receipts_;  // For each part, if it has a window.
  std::vector<Runner> runners_;
  std::vector<Woken> woken_;
  std::vector<RunnerId> first_runners_{0};  // For each part, and one more.
};

}  // namespace collsim
