#include "sim/engine/flow_clock.h"

#include <algorithm>
#include <utility>

namespace collsim {

FlowClock::FlowClock(std::span<const Bandwidth> capacities, std::size_t likely_flows, Batching* batching)
    : shares_{capacities}, batching_{batching} {
  shares_.reserve(likely_flows);
  events_.reserve(likely_flows);
  timings_.reserve(likely_flows);
  drained_.reserve(likely_flows);
}

FlowId FlowClock::create(std::span<const Use> uses, Duration latency, Bytes size) {
  const FlowId flow = shares_.create(uses);
  if (flow == std::ssize(timings_)) timings_.emplace_back();
  timings_[flow] = {.latency = latency, .size = uses.empty() ? Bytes{} : size};
  return flow;
}

std::span<const FlowId> FlowClock::advance(Duration limit) {
  drained_.clear();
  while (drained_.empty()) {
    if (!rates_can_wait()) update_rates();
    if (!events_.has_event_by(limit)) {
      now_ = limit;
      break;
    }
    events_.pop_instant([&](Duration time, FlowId flow) { handle(flow, time); });
  }
  return drained_;
}

Bytes FlowClock::left_of(FlowId flow) const {
  const Timing& timing = timings_[flow];
  if (!timing.draining || timing.rate == Bandwidth{})
    return timing.draining || timing.reminder < Duration::infinite() ? timing.size : Bytes{};
  return std::clamp(timing.rate * (timing.finish - now_), Bytes{}, timing.size);
}

void FlowClock::reroute(std::span<const Bandwidth> capacities, const std::function<const Leg&(FlowId)>& new_leg) {
  FairShare shares{capacities};
  std::vector<FlowId> idle;
  for (FlowId flow = 0; flow < std::ssize(timings_); ++flow) {
    Timing& timing = timings_[flow];
    if (timing.reminder == Duration::infinite()) {
      idle.push_back(shares.create({}));
      continue;
    }
    const Leg& leg = new_leg(flow);
    shares.create(leg.uses);
    timing.size = leg.uses.empty() ? Bytes{} : left_of(flow);
    const bool was_draining = std::exchange(timing.draining, false);
    const bool keeps_route = std::ranges::equal(leg.uses, uses(flow), {}, &Use::resource, &Use::resource);
    if (!keeps_route) {
      remind(flow, timing, std::max(now_, leg.not_before) + leg.latency);
    } else if (was_draining) {
      remind(flow, timing, now_);
    }
  }
  for (const FlowId flow : idle) shares.destroy(flow);
  shares_ = std::move(shares);
}

/// Rates matter only once time moves on, so all that happens in one instant, or in one batch, is solved for together.
bool FlowClock::rates_can_wait() {
  const Duration due = batching_ != nullptr ? std::max(now_, batching_->next_solve()) : now_;
  if (events_.has_event_by(due)) return true;
  now_ = due;
  return false;
}

void FlowClock::update_rates() {
  const std::span<const FlowId> changed = shares_.solve();
  const Duration dated = batching_ != nullptr ? batching_->on_solve(now_, changed.size()) : now_;
  const bool is_crowded = batching_ != nullptr && batching_->next_solve() > now_;
  for (const FlowId flow : changed) {
    Timing& timing = timings_[flow];
    const bool is_new = timing.rate == Bandwidth{};
    const Bytes left = is_new ? timing.size : timing.rate * (timing.finish - dated);
    const Duration since = is_new && dated < now_ ? timing.finish : dated;
    timing.rate = shares_.rate(flow);
    timing.finish = std::max(since + left / timing.rate, now_);
    // A flow that slows down keeps its event, and is put off only when that comes. Most rates change again by then.
    if (timing.finish >= timing.reminder) continue;
    // In a crowd, one that speeds up will do so again in each batch. An early event saves it a new one every time.
    remind(flow, timing, is_crowded && !is_new ? (now_ + timing.finish) / 2 : timing.finish);
  }
}

void FlowClock::handle(FlowId flow, Duration time) {
  Timing& timing = timings_[flow];
  if (timing.reminder != time) return;
  if (timing.draining && timing.finish > time) return remind(flow, timing, timing.finish);
  timing.reminder = Duration::infinite();
  now_ = time;
  if (batching_ != nullptr) batching_->on_event(time);
  if (timing.size == Bytes{}) {
    drained_.push_back(flow);
  } else if (!timing.draining) {
    timing.draining = true;
    timing.rate = {};
    timing.finish = time;
    shares_.start(flow);
  } else {
    shares_.stop(flow);
    drained_.push_back(flow);
  }
}

}  // namespace collsim
