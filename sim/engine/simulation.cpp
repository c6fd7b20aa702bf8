#include "sim/engine/simulation.h"

#include <array>
#include <map>
#include <utility>

#include "sim/core/error.h"
#include "sim/engine/lanes.h"
#include "sim/engine/wires.h"

namespace collsim {
namespace {

constexpr std::int32_t none = -1;
constexpr std::int64_t transfers_between_reports = 1 << 12;

/// What a flow is carrying.
struct Transfer {
  enum class Stage : std::uint8_t { first_leg, kept_first_leg, later_leg, reduction, multicast, switch_sum };

  RunnerId runner = 0;
  std::int32_t send = 0;
  std::int32_t receiver = 0;  ///< A member.
  Turn turn = 0;
  Bytes size;
  Rank stop = 0;  ///< Where this leg ends.
  FlowId next_kept = none;
  Stage stage = Stage::first_leg;
};
using Stage = Transfer::Stage;

/// A runner that issues the same step over and over keeps its flows, and with them its routes.
struct KeptFlows {
  std::int32_t step = none;
  FlowId first = none;
};

class Simulation {
 public:
  Simulation(const Network& network, const Schedule& schedule, const SimulationSettings& settings)
      : parts_{schedule.parts},
        settings_{settings},
        wires_{network, schedule, settings.seed},
        lanes_{parts_},
        kept_(lanes_.size()) {}

  Outcome run() {
    FlowClock& clock = wires_.clock();
    for (run_lanes(); !clock.idle(); run_lanes()) {
      const std::span<const FlowId> drained = clock.advance();
      if (settings_.observer != nullptr) settings_.observer->drained(clock.now(), drained);
      for (std::int32_t index = 0; index < std::ssize(drained); ++index) {
        cause_ = index;
        on_drained(drained[index]);
      }
      // Only now, so that adaptive routing sees all those flows gone before it places a new one.
      for (const auto& [transfer, cause] : to_pass_on_) pass_on(transfer, cause);
      to_pass_on_.clear();
      if (transfer_count_ >= reported_ + transfers_between_reports) report_progress();
    }
    report_progress();
    if (!lanes_.are_finished()) throw InputError{"the schedule never ends: its steps wait for each other in a circle"};
    return {clock.now(), transfer_count_};
  }

 private:
  void run_lanes() {
    lanes_.run([&](RunnerId id, const Program::Step& step, Turn turn, Cause cause) {
      cause_ = cause;
      ++steps_issued_;
      return kept_[id].step == lanes_[id].cursor.step ? launch_kept(id, turn) : issue(id, step, turn);
    });
  }

  void report_progress() {
    if (settings_.progress != nullptr) settings_.progress->advance(transfer_count_ - reported_);
    reported_ = transfer_count_;
  }

  std::int32_t issue(RunnerId id, const Program::Step& step, Turn turn) {
    const Lanes::Runner& runner = lanes_[id];
    const Part& part = parts_[runner.part];
    drop_kept(id);
    const bool comes_next =
        step.repeat.size() == 1 && (step.rounds > 1 || (part.chunks > 1 && runner.steps.size() == 1));
    bool keep = comes_next && wires_.routes_are_fixed() && part.program->is_steady(step);
    const Bytes slot_size = part.slot_size();
    std::int32_t holding = 0;
    for (std::int32_t index = step.sends.first; index < step.sends.end; ++index) {
      const Program::Send& send = part.program->sends[index];
      for_each_peer(send.to, runner.member, runner.cursor.round, [&](const Bindings& bindings) {
        const auto slots = static_cast<double>(send.size.evaluate(bindings));
        const auto receiver = static_cast<std::int32_t>(bindings.peer);
        const Transfer transfer{id, index, receiver, turn, slots * slot_size, part.channel.ranks[runner.member]};
        if (send.in_switches) {
          holding += hand_to_switches(transfer, bindings) ? 1 : 0;
          keep = false;
        } else if (slots == 0 || receiver == runner.member) {
          receive(transfer);
          keep = false;
        } else {
          const FlowId flow = launch_leg(transfer, keep ? Stage::kept_first_leg : Stage::first_leg);
          if (keep) transfers_[flow].next_kept = std::exchange(kept_[id].first, flow);
          ++holding;
          ++transfer_count_;
        }
      });
    }
    if (keep) kept_[id].step = runner.cursor.step;
    return holding;
  }

  std::int32_t launch_kept(RunnerId id, Turn turn) {
    std::int32_t holding = 0;
    for (FlowId flow = kept_[id].first; flow != none; flow = transfers_[flow].next_kept) {
      transfers_[flow].turn = turn;
      launch(flow);
      ++holding;
    }
    transfer_count_ += holding;
    return holding;
  }

  void drop_kept(RunnerId id) {
    for (FlowId flow = kept_[id].first; flow != none; flow = transfers_[flow].next_kept) wires_.destroy(flow);
    kept_[id] = {};
  }

  /// A multicast starts with its first peer, and a sum with its last term. Says whether this holds the lane.
  bool hand_to_switches(const Transfer& transfer, const Bindings& bindings) {
    const Lanes::Runner& runner = lanes_[transfer.runner];
    const bool is_sum = send_of(transfer).action == Action::reduce;
    if (is_sum) {
      std::vector<RunnerId>& terms = terms_of(transfer);
      terms.push_back(transfer.runner);
      if (std::ssize(terms) < send_of(transfer).from.count.evaluate({.self = transfer.receiver})) return true;
    } else if (bindings.branch > 0) {
      return false;
    }
    const FlowId flow =
        wires_.create_tree(runner.part, transfer.send, is_sum ? transfer.receiver : runner.member, transfer.size);
    carry(flow, transfer, is_sum ? Stage::switch_sum : Stage::multicast);
    ++transfer_count_;
    return true;
  }

  /// Sends a transfer on from the stop that it has reached.
  FlowId launch_leg(Transfer transfer, Stage stage) {
    const Lanes::Runner& runner = lanes_[transfer.runner];
    const Connection leg = wires_.next_leg({runner.part, runner.member, transfer.receiver}, transfer.stop);
    transfer.stop = leg.to;
    const FlowId flow = wires_.create_leg(leg, transfer.size);
    carry(flow, transfer, stage);
    return flow;
  }

  void carry(FlowId flow, const Transfer& transfer, Stage stage) {
    if (flow == std::ssize(transfers_)) transfers_.emplace_back();
    transfers_[flow] = transfer;
    transfers_[flow].stage = stage;
    launch(flow);
  }

  void launch(FlowId flow) {
    FlowClock& clock = wires_.clock();
    clock.launch(flow);
    if (settings_.observer == nullptr) return;
    const auto arcs = transfers_[flow].stage == Stage::reduction ? std::span<const Use>{} : clock.uses(flow);
    settings_.observer->launched(
        {flow, clock.now(), clock.latency(flow), transfers_[flow].size, arcs, steps_issued_, cause_});
  }

  void on_drained(FlowId flow) {
    const Transfer& transfer = transfers_[flow];
    if (transfer.stage != Stage::kept_first_leg) wires_.destroy(flow);
    switch (transfer.stage) {
      case Stage::first_leg:
      case Stage::kept_first_leg: lanes_.release(transfer.runner, cause_); [[fallthrough]];
      case Stage::later_leg:
        if (has_arrived(transfer) && !needs_reducing(transfer)) return deliver(transfer, transfer.receiver);
        to_pass_on_.emplace_back(transfer, cause_);
        return;
      case Stage::reduction: return deliver(transfer, transfer.receiver);
      case Stage::multicast:
        lanes_.release(transfer.runner, cause_);
        return for_each_peer(send_of(transfer).to, lanes_[transfer.runner].member, 0,
                             [&](const Bindings& bindings) { deliver(transfer, static_cast<int>(bindings.peer)); });
      case Stage::switch_sum:
        for (const RunnerId term : std::exchange(terms_of(transfer), {})) {
          lanes_.release(term, cause_);
          deliver(transfer, transfer.receiver);
        }
    }
  }

  void pass_on(const Transfer& transfer, Cause cause) {
    cause_ = cause;
    ++steps_issued_;
    if (has_arrived(transfer)) return receive(transfer);
    launch_leg(transfer, Stage::later_leg);
  }

  void receive(const Transfer& transfer) {
    if (!needs_reducing(transfer)) return deliver(transfer, transfer.receiver);
    carry(wires_.create_reduction(receiving_rank(transfer), transfer.size), transfer, Stage::reduction);
  }

  void deliver(const Transfer& transfer, int receiver) {
    lanes_.deliver(lanes_[transfer.runner].part, transfer.send, receiver, transfer.turn, cause_);
  }

  const Part& part_of(const Transfer& transfer) const { return parts_[lanes_[transfer.runner].part]; }
  const Program::Send& send_of(const Transfer& transfer) const {
    return part_of(transfer).program->sends[transfer.send];
  }
  Rank receiving_rank(const Transfer& transfer) const { return part_of(transfer).channel.ranks[transfer.receiver]; }
  bool has_arrived(const Transfer& transfer) const { return transfer.stop == receiving_rank(transfer); }
  bool needs_reducing(const Transfer& transfer) const {
    return !wires_.reducing_is_free() && send_of(transfer).action == Action::reduce;
  }
  std::vector<RunnerId>& terms_of(const Transfer& transfer) {
    return terms_[{lanes_[transfer.runner].part, transfer.send, transfer.receiver}];
  }

  std::span<const Part> parts_;
  SimulationSettings settings_;
  Wires wires_;
  Lanes lanes_;
  std::vector<KeptFlows> kept_;                                         // For each runner.
  std::vector<Transfer> transfers_;                                     // For each flow.
  std::vector<std::pair<Transfer, Cause>> to_pass_on_;                  // At a relay, or to be reduced.
  std::map<std::array<std::int32_t, 3>, std::vector<RunnerId>> terms_;  // Of sums in the switches, so far.
  Cause cause_;                                                         // Of whatever is being launched or delivered.
  std::int64_t steps_issued_ = 0;
  std::int64_t transfer_count_ = 0;
  std::int64_t reported_ = 0;
};

}  // namespace

Outcome simulate_every_event(const Network& network, const Schedule& schedule, const SimulationSettings& settings) {
  return Simulation{network, schedule, settings}.run();
}

}  // namespace collsim
