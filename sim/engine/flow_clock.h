// Moves flows through time: each waits out its latency, then drains at its fair share.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "sim/core/units.h"
#include "sim/engine/event_queue.h"
#include "sim/engine/fair_share.h"
#include "sim/engine/shortcuts/batching.h"

namespace collsim {

class FlowClock {
 public:
  /// Without `batching`, rates are brought up to date at every instant.
  FlowClock(std::span<const Bandwidth> capacities, std::size_t likely_flows, Batching* batching);

  /// Defines a flow, which can be launched again each time that it has drained. With no uses it is a plain delay.
  FlowId create(std::span<const Use> uses, Duration latency, Bytes size);
  void destroy(FlowId flow) { shares_.destroy(flow); }
  Duration latency(FlowId flow) const { return timings_[flow].latency; }
  std::span<const Use> uses(FlowId flow) const { return shares_.uses(flow); }
  std::vector<ResourceId> never_limiting() const { return shares_.never_limiting(); }

  /// Its latency begins after `wait`.
  void launch(FlowId flow, Duration wait = {}) {
    Timing& timing = timings_[flow];
    timing.draining = false;
    if (batching_ != nullptr) batching_->on_launch(uses(flow), timing.size);
    remind(flow, timing, now_ + wait + timing.latency);
  }

  Duration now() const { return now_; }

  /// Goes on to the next instant at which flows have drained, and gives those flows. Some must be in flight. If there
  /// is none by `limit`, it stops there.
  std::span<const FlowId> advance(Duration limit = Duration::infinite());

  /// What a flow has still to drain; 0 unless it is in flight.
  Bytes left_of(FlowId flow) const;

  /// Moves every flow in flight to its new leg. One whose resources differ waits for that leg's ranks to join, and
  /// pays its latency, before it goes on. Flows that are not in flight are destroyed.
  void reroute(std::span<const Bandwidth> capacities, const std::function<const Leg&(FlowId)>& new_leg);

 private:
  struct Timing {
    Duration latency;
    Bytes size;
    Bandwidth rate;   ///< That `finish` was worked out for; 0 before there is one.
    Duration finish;  ///< If the rate stays as it is; before there is one, when it began to drain.
    Duration reminder = Duration::infinite();  ///< The time of the flow's one valid event; any others are stale.
    bool draining = false;
  };

  void remind(FlowId flow, Timing& timing, Duration time) {
    timing.reminder = time;
    events_.push(time, flow);
  }
  bool rates_can_wait();
  void update_rates();
  void handle(FlowId flow, Duration time);

  FairShare shares_;
  Batching* batching_;
  EventQueue<FlowId> events_;
  std::vector<Timing> timings_;
  std::vector<FlowId> drained_;
  Duration now_;
};

}  // namespace collsim
