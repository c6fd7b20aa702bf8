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
  bool are_finished() const { return finished_ == runners_.size(); }

  /// Lets every runner go on that can. `issue(id, step, turn, cause)` starts the sends of the step at the runner's
  /// cursor, and gives the number that hold the lane.
  template <typename Issue>
  void run(const Issue& issue) {
    // A free transfer can wake another runner, so the list may grow under the loop.
    for (std::size_t next = 0; next < woken_.size(); ++next)
      resume(woken_[next], issue);  // NOLINT(modernize-loop-convert)
    woken_.clear();
  }

  /// One of the transfers that hold the runner has drained.
  void release(RunnerId id, Cause cause) {
    if (--runners_[id].in_flight == 0) woken_.push_back({id, cause});
  }

  /// A transfer's data is ready at its receiver.
  void deliver(std::int32_t part, std::int32_t send, int receiver, Turn turn, Cause cause) {
    Inboxes::Inbox* inbox = inboxes_[part].record(send, receiver, turn);
    if (inbox == nullptr) return;
    RunnerId id = std::exchange(inbox->first_waiter, Inboxes::nobody);
    for (; id != Inboxes::nobody; id = runners_[id].next_waiter) woken_.push_back({id, cause});
  }

 private:
  struct Woken {
    RunnerId id = 0;
    Cause cause;
  };

  template <typename Issue>
  void resume(Woken woken, const Issue& issue) {
    Runner& runner = runners_[woken.id];
    const Part& part = parts_[runner.part];
    const Program& program = *part.program;
    while (runner.in_flight == 0) {
      if (runner.cursor.step == runner.steps.end) {
        if (++runner.chunk == part.chunks) {
          ++finished_;
          return;
        }
        runner.cursor.step = runner.steps.first;
      }
      const Program::Step& step = program.steps[runner.cursor.step];
      if (!pass_waits(woken.id, program, step)) return;
      runner.in_flight = issue(woken.id, step, runner.chunk * step.rounds + runner.cursor.round, woken.cause);
      runner.cursor.advance(program);
    }
  }

  /// If something is missing, the runner joins the waiters of that inbox.
  bool pass_waits(RunnerId id, const Program& program, const Program::Step& step) {
    Runner& runner = runners_[id];
    for (; runner.waits_passed < step.waits.size(); ++runner.waits_passed) {
      const Program::Wait& wait = program.waits[step.waits.first + runner.waits_passed];
      const std::int32_t rounds = wait.rounds_needed(runner.cursor.round);
      if (rounds == 0) continue;
      const Turn earlier = runner.chunk == 0 ? 0 : runner.chunk * program.steps[program.sends[wait.send].step].rounds;
      Inboxes::Inbox& inbox = inboxes_[runner.part].of(wait.send, runner.member);
      if (inbox.complete < earlier + rounds) {
        runner.next_waiter = std::exchange(inbox.first_waiter, id);
        return false;
      }
    }
    runner.waits_passed = 0;
    return true;
  }

  std::span<const Part> parts_;
  std::vector<Inboxes> inboxes_;  // For each part.
  std::vector<Runner> runners_;
  std::vector<Woken> woken_;
  std::size_t finished_ = 0;
};

}  // namespace collsim
