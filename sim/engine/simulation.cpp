#include "sim/engine/simulation.h"

#include <algorithm>
#include <utility>

#include "sim/core/error.h"
#include "sim/engine/flow_clock.h"
#include "sim/engine/lanes.h"
#include "sim/engine/tenants.h"
#include "sim/schedule/census.h"
#include "sim/schedule/per_root.h"

namespace collsim {
namespace {

constexpr std::int32_t none = -1;
constexpr std::int64_t transfers_between_reports = 1 << 12;

/// What a flow is carrying.
struct Transfer {
  enum class Kind : std::uint8_t { plain, multicast, switch_sum };

  Bytes size;
  RunnerId runner = 0;
  std::int32_t send = 0;
  std::int32_t receiver = 0;  ///< A member; in the switches, the root.
  std::int32_t branch = 0;
  Turn turn = 0;
  Waypoint next = at_start;
  FlowId next_kept = none;
  Kind kind = Kind::plain;
  bool holds_lane = false;
  bool is_kept = false;
};
using Kind = Transfer::Kind;

/// A runner that issues the same step over and over keeps the flows of its first legs, and with them their routes.
struct KeptFlows {
  std::int32_t step = none;
  FlowId first = none;
};

/// How a leg sets off.
struct Start {
  bool holds_lane = false;
  bool is_reduction = false;
  Duration wait;  ///< For a late rank to join.
};

class Simulation {
 public:
  Simulation(const Schedule& schedule, Pricer& pricer, const Audience& audience, std::size_t likely_flows,
             Batching* batching, std::span<const IndexRange> background)
      : parts_{schedule.parts},
        pricer_{pricer},
        prices_adapt_{pricer.adapts()},
        prices_change_{pricer.next_change() < Duration::infinite()},
        audience_{audience},
        clock_{pricer.capacities(), likely_flows, batching},
        lanes_{parts_},
        tenants_{static_cast<std::int32_t>(parts_.size()), background},
        kept_(lanes_.size()),
        terms_{parts_} {
    transfers_.reserve(likely_flows);
    if (audience.lane_times != nullptr) audience.lane_times->assign(lanes_.size(), {});
    if (audience.observer != nullptr) audience.observer->began(schedule, tenants_.foreground());
  }

  Outcome run() {
    for (run_lanes(); tenants_.foreground_is_busy(); run_lanes()) {
      if (tenants_.restart_idle_background(lanes_)) run_lanes();
      const std::span<const FlowId> drained =
          clock_.advance(prices_change_ ? pricer_.next_change() : Duration::infinite());
      if (drained.empty()) {
        change_prices();
        continue;
      }
      on_all_drained(drained);
      if (transfer_count_ >= reported_ + transfers_between_reports) report_progress();
    }
    report_progress();
    if (audience_.observer != nullptr) tell_observer_of_end();
    if (!lanes_.are_finished(tenants_.foreground()))
      throw InputError{"the schedule never ends: its steps wait for each other in a circle"};
    return {clock_.now(), transfer_count_};
  }

 private:
  void run_lanes() {
    lanes_.run([&](RunnerId id, const Program::Step& step, Turn turn, Cause cause) {
      begin_step(cause);
      const std::int32_t holding =
          kept_[id].step == lanes_[id].cursor.step ? launch_kept(id, turn) : issue(id, step, turn);
      if (audience_.lane_times != nullptr && holding > 0) (*audience_.lane_times)[id].end = clock_.now();
      return holding;
    });
  }

  void change_prices() {
    pricer_.change();
    clock_.reroute(pricer_.capacities(), [&](FlowId flow) -> const Leg& {
      const Leg& leg = *pricer_.leg(journey_of(transfers_[flow]), origins_[flow]);
      transfers_[flow].next = leg.next;
      report_diversion(flow, leg.uses);
      return leg;
    });
  }

  void report_diversion(FlowId flow, std::span<const Use> instead) const {
    if (audience_.observer == nullptr) return;
    if (const Bytes left = clock_.left_of(flow); left > Bytes{})
      audience_.observer->diverted(left, clock_.uses(flow), instead);
  }

  void begin_step(Cause cause) {
    cause_ = cause;
    ++steps_issued_;
  }

  void report_progress() {
    if (audience_.report) audience_.report(transfer_count_ - reported_);
    reported_ = transfer_count_;
  }

  /// Gives the number of transfers that hold the lane.
  std::int32_t issue(RunnerId id, const Program::Step& step, Turn turn) {
    const Lanes::Runner& runner = lanes_[id];
    const Part& part = parts_[runner.part];
    drop_kept(id);
    bool keep = !prices_adapt_ && !prices_change_ && is_issued_again(runner, step);
    const Bytes slot_size = part.slot_size();
    std::int32_t holding = 0;
    for (std::int32_t index = step.sends.first; index < step.sends.end; ++index) {
      const Program::Send& send = part.program->sends[index];
      for_each_peer(send.to, runner.member, runner.cursor.round, [&](const Bindings& bindings) {
        const auto slots = static_cast<double>(send.size.evaluate(bindings));
        const Transfer transfer{slots * slot_size,
                                id,
                                index,
                                static_cast<std::int32_t>(bindings.peer),
                                static_cast<std::int32_t>(bindings.branch),
                                turn};
        if (send.in_switches) {
          holding += hand_to_switches(transfer, send) ? 1 : 0;
          keep = false;
          return;
        }
        const FlowId flow = slots > 0 ? launch_next_leg(transfer) : none;
        if (flow == none) deliver(transfer);
        const bool holds = flow != none && transfers_[flow].holds_lane;
        holding += holds ? 1 : 0;
        keep = keep && holds;
        if (keep) keep_flow(id, flow);
      });
    }
    if (keep) kept_[id].step = runner.cursor.step;
    return holding;
  }

  /// Whether the runner's next step will be this one again, with the same transfers.
  bool is_issued_again(const Lanes::Runner& runner, const Program::Step& step) const {
    const Part& part = parts_[runner.part];
    const bool loops = step.rounds > 1 || (part.chunks > 1 && runner.steps.size() == 1);
    return step.repeat.size() == 1 && loops && part.program->is_steady(step);
  }

  void keep_flow(RunnerId id, FlowId flow) {
    transfers_[flow].is_kept = true;
    transfers_[flow].next_kept = std::exchange(kept_[id].first, flow);
  }

  std::int32_t launch_kept(RunnerId id, Turn turn) {
    std::int32_t holding = 0;
    for (FlowId flow = kept_[id].first; flow != none; flow = transfers_[flow].next_kept) {
      transfers_[flow].turn = turn;
      launch(flow, {.holds_lane = true});
      ++holding;
    }
    return holding;
  }

  void drop_kept(RunnerId id) {
    for (FlowId flow = kept_[id].first; flow != none; flow = transfers_[flow].next_kept) clock_.destroy(flow);
    kept_[id] = {};
  }

  /// A multicast starts with its first peer, and a sum with its last term. Says whether this holds the lane.
  bool hand_to_switches(Transfer transfer, const Program::Send& send) {
    if (send.is_switch_sum()) {
      transfer.kind = Kind::switch_sum;
      std::vector<RunnerId>& terms = terms_of(transfer);
      terms.push_back(transfer.runner);
      if (std::ssize(terms) < send.from.count.evaluate({.self = transfer.receiver})) return true;
    } else {
      if (transfer.branch > 0) return false;
      transfer.kind = Kind::multicast;
      transfer.receiver = lanes_[transfer.runner].member;
    }
    launch_next_leg(transfer);
    return true;
  }

  Journey journey_of(const Transfer& transfer) const {
    const Lanes::Runner& runner = lanes_[transfer.runner];
    if (transfer.kind != Kind::plain) return {runner.part, transfer.send, transfer.receiver, transfer.receiver};
    return {runner.part, transfer.send, runner.member, transfer.receiver, transfer.branch};
  }

  /// Gives none if the transfer is free.
  FlowId launch_next_leg(const Transfer& transfer) {
    const Leg* leg = pricer_.leg(journey_of(transfer), transfer.next);
    if (leg == nullptr) return none;

    const FlowId flow = clock_.create(leg->uses, leg->latency, transfer.size);
    if (flow == std::ssize(transfers_)) transfers_.emplace_back();
    if (prices_change_) {
      origins_.resize(transfers_.size());
      origins_[flow] = transfer.next;
    }
    Transfer& carried = transfers_[flow] = transfer;
    carried.next = leg->next;
    carried.holds_lane = leg->holds_lane;
    carried.is_kept = false;
    launch(flow, {leg->holds_lane, leg->is_reduction, std::max(leg->not_before - clock_.now(), Duration{})});
    return flow;
  }

  void launch(FlowId flow, const Start& start) {
    clock_.launch(flow, start.wait);
    const bool is_foreground = tenants_.add_flows(lanes_[transfers_[flow].runner].part, 1);
    transfer_count_ += is_foreground && start.holds_lane ? 1 : 0;
    if (audience_.observer != nullptr) tell_observer(flow, start);
  }

  /// Out of line, to keep `launch` small for the runs that nobody observes.
  [[gnu::noinline]] void tell_observer(FlowId flow, const Start& start) {
    const Transfer& transfer = transfers_[flow];
    const auto arcs = start.is_reduction ? std::span<const Use>{} : clock_.uses(flow);
    audience_.observer->launched({flow, clock_.now() + start.wait, clock_.latency(flow), transfer.size, arcs,
                                  steps_issued_, cause_, journey_of(transfer), transfer.turn});
  }

  void tell_observer_of_end() const {
    for (FlowId flow = 0; flow < std::ssize(transfers_); ++flow) report_diversion(flow, {});
    if (!prices_change_) audience_.observer->never_limited(clock_.never_limiting());
  }

  void on_all_drained(std::span<const FlowId> drained) {
    if (audience_.observer != nullptr) audience_.observer->drained(clock_.now(), drained);
    for (std::int32_t index = 0; index < std::ssize(drained); ++index) {
      cause_ = index;
      on_drained(drained[index]);
    }
    // Only now, so that adaptive routing sees all those flows gone before it places a new one.
    for (const auto& [transfer, cause] : to_pass_on_) {
      begin_step(cause);
      launch_next_leg(transfer);
    }
    to_pass_on_.clear();
  }

  void on_drained(FlowId flow) {
    const Transfer& transfer = transfers_[flow];
    tenants_.add_flows(lanes_[transfer.runner].part, -1);
    if (prices_adapt_) pricer_.give_back(clock_.uses(flow));
    if (!transfer.is_kept) clock_.destroy(flow);

    if (transfer.kind == Kind::switch_sum && transfer.holds_lane) {
      for (const RunnerId term : terms_of(transfer)) release(term);
      terms_of(transfer).clear();
    } else if (transfer.holds_lane) {
      release(transfer.runner);
    }
    if (transfer.next == at_end) return deliver(transfer);
    to_pass_on_.emplace_back(transfer, cause_);
  }

  void release(RunnerId id) {
    lanes_.release(id, cause_);
    if (audience_.lane_times == nullptr) return;
    LaneTimes& times = (*audience_.lane_times)[id];
    times.busy += clock_.now() - std::exchange(times.end, clock_.now());
  }

  void deliver(const Transfer& transfer) {
    const Lanes::Runner& runner = lanes_[transfer.runner];
    if (transfer.kind == Kind::plain) {
      return lanes_.deliver(runner.part, transfer.send, runner.member, transfer.receiver, transfer.turn, cause_);
    }
    const Peers& branches = parts_[runner.part].program->sends[transfer.send].branches();
    for_each_peer(branches, transfer.receiver, 0, [&](const Bindings& bindings) {
      auto [from, to] = std::pair{transfer.receiver, static_cast<std::int32_t>(bindings.peer)};
      if (transfer.kind == Kind::switch_sum) std::swap(from, to);
      lanes_.deliver(runner.part, transfer.send, from, to, transfer.turn, cause_);
    });
  }

  std::vector<RunnerId>& terms_of(const Transfer& transfer) {
    return terms_.at(lanes_[transfer.runner].part, transfer.send, transfer.receiver);
  }

  std::span<const Part> parts_;
  Pricer& pricer_;
  bool prices_adapt_;
  bool prices_change_;
  Audience audience_;
  FlowClock clock_;
  Lanes lanes_;
  Tenants tenants_;
  std::vector<KeptFlows> kept_;                         // For each runner.
  std::vector<Transfer> transfers_;                     // For each flow.
  std::vector<Waypoint> origins_;                       // For each flow, if prices change.
  std::vector<std::pair<Transfer, Cause>> to_pass_on_;  // Those with more legs to go.
  PerRoot<std::vector<RunnerId>> terms_;                // Of sums in the switches, so far.
  Cause cause_;                                         // Of whatever is being launched or delivered.
  std::int64_t steps_issued_ = 0;
  std::int64_t transfer_count_ = 0;
  std::int64_t reported_ = 0;
};

}  // namespace

Outcome simulate_every_event(const Schedule& schedule, Pricer& pricer, const Audience& audience, Batching* batching,
                             std::span<const IndexRange> background) {
  const auto likely_flows = static_cast<std::size_t>(census_of(schedule).most_in_flight);
  return Simulation{schedule, pricer, audience, likely_flows, batching, background}.run();
}

}  // namespace collsim
