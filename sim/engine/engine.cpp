#include "sim/engine/engine.h"

#include <utility>

#include "sim/core/error.h"
#include "sim/engine/inboxes.h"
#include "sim/engine/wires.h"

namespace collsim {
namespace {

constexpr std::int32_t none = -1;

/// One member, on its way through one lane of one part.
struct Runner {
  std::int32_t part = 0;
  std::int32_t member = 0;
  IndexRange steps;
  Cursor cursor;
  std::int32_t chunk = 0;
  std::int32_t waits_passed = 0;    ///< Of the step at the cursor.
  std::int32_t next_waiter = none;  ///< On the same inbox.
  std::int32_t in_flight = 0;
  Turn turn = 0;                  ///< Of the step in flight.
  std::int32_t kept_step = none;  ///< The step whose flows are kept to be launched again.
  FlowId first_kept = none;
};

/// What a flow is carrying.
struct Transfer {
  enum class Stage : std::uint8_t { first_leg, kept_first_leg, later_leg, reduction };

  std::int32_t runner = 0;
  std::int32_t send = 0;
  std::int32_t receiver = 0;  ///< A member.
  Turn turn = 0;
  Bytes size;
  Rank stop = 0;  ///< Where this leg ends.
  FlowId next_kept = none;
  Stage stage = Stage::first_leg;
};

class Simulation {
 public:
  Simulation(const Network& network, const Schedule& schedule, Seed seed)
      : parts_{schedule.parts}, wires_{network, schedule, seed} {
    for (std::int32_t part = 0; part < std::ssize(parts_); ++part) {
      inboxes_.emplace_back(parts_[part]);
      for (const Program::Lane& lane : parts_[part].program->lanes) {
        for (int member = lane.members.first; member < lane.members.end; ++member) {
          runners_.push_back({.part = part, .member = member, .steps = lane.steps, .cursor = {lane.steps.first}});
        }
      }
    }
  }

  Outcome run() {
    for (std::int32_t runner = 0; runner < std::ssize(runners_); ++runner) ready_.push_back(runner);
    run_ready();
    FlowClock& clock = wires_.clock();
    while (!clock.idle()) {
      for (const FlowId flow : clock.advance()) on_drained(flow);
      for (const Transfer& transfer : arrived_) move_on(transfer);
      arrived_.clear();
      run_ready();
    }
    if (finished_ < runners_.size())
      throw InputError{"the schedule never ends: its steps wait for each other in a circle"};
    return {clock.now(), transfer_count_};
  }

 private:
  void run_ready() {
    // A runner can wake others, so the list may grow under the loop.
    for (std::size_t next = 0; next < ready_.size(); ++next) resume(ready_[next]);  // NOLINT(modernize-loop-convert)
    ready_.clear();
  }

  /// Runs steps until one has transfers in flight or must wait.
  void resume(std::int32_t id) {
    Runner& runner = runners_[id];
    const Part& part = parts_[runner.part];
    const Program& program = *part.program;
    while (runner.in_flight == 0) {
      if (runner.cursor.step == runner.steps.end) {
        if (++runner.chunk == part.chunks) return finish(runner);
        runner.cursor.step = runner.steps.first;
      }
      const Program::Step& step = program.steps[runner.cursor.step];
      if (!pass_waits(id, program, step)) return;
      runner.turn = runner.chunk * step.rounds + runner.cursor.round;
      if (runner.kept_step == runner.cursor.step) {
        launch_kept(runner);
      } else {
        issue(id, part, step);
      }
      runner.cursor.advance(program);
    }
  }

  void finish(Runner& runner) {
    drop_kept(runner);
    ++finished_;
  }

  /// If something is missing, the runner joins the waiters of that inbox.
  bool pass_waits(std::int32_t id, const Program& program, const Program::Step& step) {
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

  void issue(std::int32_t id, const Part& part, const Program::Step& step) {
    Runner& runner = runners_[id];
    drop_kept(runner);
    const bool runs_again =
        step.repeat.size() == 1 && (step.rounds > 1 || (part.chunks > 1 && runner.steps.size() == 1));
    bool keep = runs_again && wires_.routes_are_fixed() && part.program->is_steady(step);
    const Bytes slot_size = part.slot_size();
    for (std::int32_t index = step.sends.first; index < step.sends.end; ++index) {
      const Program::Send& send = part.program->sends[index];
      for_each_peer(send, runner.member, runner.cursor.round, [&](const Bindings& bindings) {
        const auto slots = static_cast<double>(send.size.evaluate(bindings));
        Transfer transfer{.runner = id,
                          .send = index,
                          .receiver = static_cast<std::int32_t>(bindings.peer),
                          .turn = runner.turn,
                          .size = slots * slot_size,
                          .stop = part.channel.ranks[runner.member]};
        if (slots == 0 || transfer.receiver == runner.member) {
          keep = false;
          return receive(transfer);
        }
        transfer.stage = keep ? Transfer::Stage::kept_first_leg : Transfer::Stage::first_leg;
        const FlowId flow = launch_leg(transfer);
        if (keep) transfers_[flow].next_kept = std::exchange(runner.first_kept, flow);
        ++runner.in_flight;
      });
    }
    if (keep) runner.kept_step = runner.cursor.step;
    transfer_count_ += runner.in_flight;
  }

  void launch_kept(Runner& runner) {
    for (FlowId flow = runner.first_kept; flow != none; flow = transfers_[flow].next_kept) {
      transfers_[flow].turn = runner.turn;
      wires_.clock().launch(flow);
      ++runner.in_flight;
    }
    transfer_count_ += runner.in_flight;
  }

  void drop_kept(Runner& runner) {
    for (FlowId flow = runner.first_kept; flow != none; flow = transfers_[flow].next_kept) wires_.destroy(flow);
    runner.first_kept = runner.kept_step = none;
  }

  /// Sends a transfer on from the stop that it has reached.
  FlowId launch_leg(Transfer transfer) {
    const Runner& runner = runners_[transfer.runner];
    const Connection leg = wires_.next_leg({runner.part, runner.member, transfer.receiver}, transfer.stop);
    transfer.stop = leg.to;
    return launch(wires_.create_leg(leg, transfer.size), transfer);
  }

  FlowId launch(FlowId flow, const Transfer& transfer) {
    if (flow == std::ssize(transfers_)) transfers_.emplace_back();
    transfers_[flow] = transfer;
    wires_.clock().launch(flow);
    return flow;
  }

  /// Launches nothing, so that adaptive routing sees every flow of this instant gone before it places a new one.
  void on_drained(FlowId flow) {
    const Transfer& transfer = transfers_[flow];
    if (transfer.stage != Transfer::Stage::kept_first_leg) wires_.destroy(flow);
    if (transfer.stage == Transfer::Stage::reduction) return make_ready(transfer);

    Runner& runner = runners_[transfer.runner];
    if (transfer.stage != Transfer::Stage::later_leg && --runner.in_flight == 0) ready_.push_back(transfer.runner);
    if (has_arrived(transfer) && !needs_reducing(transfer)) return make_ready(transfer);
    arrived_.push_back(transfer);
  }

  void move_on(Transfer transfer) {
    if (has_arrived(transfer)) return receive(transfer);
    transfer.stage = Transfer::Stage::later_leg;
    launch_leg(transfer);
  }

  void receive(Transfer transfer) {
    if (!needs_reducing(transfer)) return make_ready(transfer);
    transfer.stage = Transfer::Stage::reduction;
    launch(wires_.create_reduction(part_of(transfer).channel.ranks[transfer.receiver], transfer.size), transfer);
  }

  void make_ready(const Transfer& transfer) {
    Inboxes::Inbox* inbox =
        inboxes_[runners_[transfer.runner].part].record(transfer.send, transfer.receiver, transfer.turn);
    if (inbox == nullptr) return;
    for (std::int32_t id = std::exchange(inbox->first_waiter, none); id != none; id = runners_[id].next_waiter) {
      ready_.push_back(id);
    }
  }

  const Part& part_of(const Transfer& transfer) const { return parts_[runners_[transfer.runner].part]; }
  bool has_arrived(const Transfer& transfer) const {
    return transfer.stop == part_of(transfer).channel.ranks[transfer.receiver];
  }
  bool needs_reducing(const Transfer& transfer) const {
    return !wires_.reducing_is_free() && part_of(transfer).program->sends[transfer.send].action == Action::reduce;
  }

  std::span<const Part> parts_;
  Wires wires_;
  std::vector<Inboxes> inboxes_;  // For each part.
  std::vector<Runner> runners_;
  std::vector<Transfer> transfers_;  // For each flow.
  std::vector<Transfer> arrived_;    // At a relay, or to be reduced.
  std::vector<std::int32_t> ready_;  // Runners that may be able to go on.
  std::size_t finished_ = 0;
  std::int64_t transfer_count_ = 0;
};

}  // namespace

Outcome simulate(const Network& network, const Schedule& schedule, Seed seed) {
  return Simulation{network, schedule, seed}.run();
}

}  // namespace collsim
