// Sees every flow of a simulation, and what set it off.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "sim/core/ids.h"
#include "sim/core/units.h"
#include "sim/cost/pricer.h"
#include "sim/engine/flow_id.h"
#include "sim/schedule/schedule.h"

namespace collsim {

/// A leg of a transfer, a multicast, a sum in the switches, or a reduction at a rank.
struct Launch {
  FlowId flow = 0;  ///< Small, and used again once the flow has drained.
  Duration time;
  Duration latency;  ///< α and the links' latencies, which pass before it starts to drain.
  Bytes size;
  std::span<const Use> arcs;  ///< ArcIds, and past those a library's workers. Empty for a reduction.
  /// The flows that one lane issues in one step come one after another, and share this number.
  std::int64_t step = 0;
  /// The flow that it was the last to wait for, as its place in the latest call of `drained`. None at the start.
  std::optional<std::int32_t> cause;
  /// With the turn, this names its transfer. Each leg of a transfer is the cause of the next.
  Journey journey;
  std::int32_t turn = 0;  ///< The round of its send, numbered on through all the chunks.
};

class Observer {
 public:
  virtual ~Observer() = default;

  /// Comes first. The parts after `foreground` are other jobs' traffic.
  virtual void began(const Schedule& /*schedule*/, IndexRange /*foreground*/) {}
  virtual void launched(const Launch& launch) = 0;
  /// Bytes of a flow that never cross the resources that it was launched on. After a fault they cross `instead`; at the
  /// end, which background traffic does not wait for, they cross nothing.
  virtual void diverted(Bytes /*left*/, std::span<const Use> /*planned*/, std::span<const Use> /*instead*/) {}
  /// The resources that were no flow's bottleneck in this run. Comes last, and not at all if there are timed faults.
  virtual void never_limited(std::span<const ResourceId> /*resources*/) {}
  /// The flows of the last call end the simulation.
  virtual void drained(Duration time, std::span<const FlowId> flows) = 0;
};

}  // namespace collsim
