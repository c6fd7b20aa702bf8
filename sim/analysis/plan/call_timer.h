// Times each distinct call of a task graph once, as `run` would, and notes which links it loads.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "sim/analysis/request.h"
#include "sim/cost/pricer.h"
#include "sim/routing/network.h"
#include "sim/workload/task_graph.h"

namespace collsim {

/// A call that has the network to itself.
struct LoneCall {
  Duration time;
  std::vector<Use> arcs;  ///< Each weight is the share of that time for which the arc is busy.
};

/// It remembers calls from one graph to the next. It uses all cores, and threads may not share it.
class CallTimer {
 public:
  /// The network must outlive it.
  CallTimer(const Network& network, LibraryOptions library, SimulationOptions options)
      : network_{network}, library_{std::move(library)}, options_{std::move(options)} {}

  const Network& network() const { return network_; }
  const SimulationOptions& options() const { return options_; }

  /// For each of the graph's calls; valid while the timer lives. No rank of a group may be cut.
  std::vector<const LoneCall*> time_calls(const TaskGraph& graph);

 private:
  using BySize = std::map<Bytes, LoneCall>;

  const Network& network_;
  LibraryOptions library_;
  SimulationOptions options_;
  std::map<Groups, std::map<Collective, BySize>> known_;
};

}  // namespace collsim
