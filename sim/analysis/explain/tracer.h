// Follows the critical path of a simulation, and counts the bytes on each arc.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/analysis/explain/link_use.h"
#include "sim/analysis/explain/time_split.h"
#include "sim/engine/observer.h"
#include "sim/routing/arc_graph.h"

namespace collsim {

/// Each flow inherits the running totals of the one that set it off, so nothing is kept of flows that have drained.
class Tracer : public Observer {
 public:
  explicit Tracer(const ArcGraph& graph);

  void launched(const Launch& launch) override;
  void diverted(Bytes left, std::span<const Use> planned, std::span<const Use> instead) override;
  void never_limited(std::span<const ResourceId> resources) override;
  void drained(Duration time, std::span<const FlowId> flows) override;

  /// Of the chain of flows that ended last.
  TimeSplit split() const;
  const ArcBytes& carried() const { return carried_; }
  /// For each arc, whether it may have been some flow's bottleneck.
  const std::vector<bool>& limited() const { return limited_; }

 private:
  /// The flows that led up to one, and that one.
  struct Chain {
    TimeSplit so_far;  ///< With no waiting: that is whatever is left at the end.
    std::array<std::int32_t, 5> last_transfer{-1};
    bool has_counted_hop_ahead = false;
  };

  struct Flow {
    Chain chain;  ///< With its own latency.
    Duration starts_draining;
    Duration step_alone;
    Duration copying_alone;  ///< What a library's slowest worker needs for it.
    bool is_reduction = false;
  };

  Chain extended(Chain chain, const Launch& launch) const;
  void close_step();

  std::span<const Arc> arcs_;
  ArcBytes carried_;
  std::vector<bool> limited_;
  std::vector<Flow> flows_;
  std::vector<Chain> just_drained_;
  Duration now_;

  // The step whose flows are being launched.
  std::int64_t step_ = 0;
  std::vector<FlowId> step_flows_;
  std::vector<ArcId> step_arcs_;
  ArcBytes step_load_;
};

}  // namespace collsim
