#include "sim/engine/flow_clock.h"

namespace collsim {

FlowId FlowClock::create(std::span<const Use> uses, Duration latency, Bytes size) {
  const FlowId flow = shares_.create(uses);
  if (flow == std::ssize(timings_)) timings_.emplace_back();
  timings_[flow] = {.latency = latency, .size = uses.empty() ? Bytes{} : size};
  return flow;
}

std::span<const FlowId> FlowClock::advance() {
  drained_.clear();
  while (drained_.empty()) {
    // Rates matter only once time moves on, so all that happens in one instant is solved for together.
    if (!events_.has_event_at(now_)) update_rates();
    events_.pop_instant([&](Duration time, FlowId flow) { handle(flow, time); });
  }
  in_flight_ -= std::ssize(drained_);
  return drained_;
}

void FlowClock::update_rates() {
  for (const FlowId flow : shares_.solve()) {
    Timing& timing = timings_[flow];
    const Bytes left = timing.rate == Bandwidth{} ? timing.size : timing.rate * (timing.finish - now_);
    timing.rate = shares_.rate(flow);
    timing.finish = now_ + left / timing.rate;
    // A flow that slows down keeps its event, and is put off only when that comes. Most rates change again by then.
    if (timing.finish < timing.reminder) remind(flow, timing, timing.finish);
  }
}

void FlowClock::handle(FlowId flow, Duration time) {
  Timing& timing = timings_[flow];
  if (timing.reminder != time) return;
  if (timing.draining && timing.finish > time) return remind(flow, timing, timing.finish);
  timing.reminder = Duration::infinite();
  now_ = time;
  if (timing.size == Bytes{}) {
    drained_.push_back(flow);
  } else if (!timing.draining) {
    timing.draining = true;
    timing.rate = {};
    shares_.start(flow);
  } else {
    shares_.stop(flow);
    drained_.push_back(flow);
  }
}

}  // namespace collsim
