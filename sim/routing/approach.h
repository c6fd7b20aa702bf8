// The few devices between one end of a path and the backbone.
#pragma once

#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "sim/core/ids.h"
#include "sim/routing/arc_graph.h"
#include "sim/routing/backbone.h"

namespace collsim {

/// A breadth-first search from one end of a path, which stops wherever it meets the backbone. Its memory is reused.
class Approach {
 public:
  struct Stop {
    DeviceId device = 0;
    int depth = 0;  ///< Hops from the end, which is stop 0.
  };
  /// An arc of a shortest way out from the end, between two stops.
  struct Step {
    ArcId arc = 0;
    int from = 0;
    int to = 0;
  };

  explicit Approach(const ArcGraph& graph) : graph_{graph} {}

  /// The first hop must also be in `first_scope`.
  void explore(DeviceId end, Scope first_scope, ArcFilter filter, const Backbone& backbone) {
    const std::tuple search{end, first_scope, filter.number()};
    if (std::exchange(last_search_, search) == search) return;
    if (stop_numbers_.empty()) stop_numbers_.resize(graph_.device_count());
    stops_.clear();
    steps_.clear();
    gates_.clear();
    stop_numbers_[end] = 0;
    stops_.push_back({end, 0});
    leave(0, first_scope, filter);
    for (int stop = 1; stop < std::ssize(stops_); ++stop) {
      if (backbone.contains(stops_[stop].device))
        gates_.push_back(stop);
      else
        leave(stop, Scope::all, filter);
    }
  }

  /// Nearest first.
  std::span<const Stop> stops() const { return stops_; }
  /// By the stop that they leave, and then in the order listed.
  std::span<const Step> steps() const { return steps_; }
  /// The stops that are in the backbone, nearest first.
  std::span<const int> gates() const { return gates_; }
  /// Whether there is one way to the backbone. Step i then leads to stop i + 1.
  bool is_forced() const { return gates_.size() == 1 && steps_.size() + 1 == stops_.size(); }

  std::optional<int> stop_at(DeviceId device) const {
    // Numbers left over from earlier searches fail this check, so they need no clearing.
    const int stop = stop_numbers_[device];
    return stop < std::ssize(stops_) && stops_[stop].device == device ? std::optional{stop} : std::nullopt;
  }

 private:
  void leave(int from, Scope scope, ArcFilter filter) {
    const int depth = stops_[from].depth + 1;
    for (const Exit& exit : graph_.to_forwarders(stops_[from].device)) {
      if (!filter.admits(exit) || !exit.is_in(scope)) continue;
      if (!stop_at(exit.to)) {
        stop_numbers_[exit.to] = static_cast<int>(stops_.size());
        stops_.push_back({exit.to, depth});
      }
      const int to = stop_numbers_[exit.to];
      if (stops_[to].depth == depth) steps_.push_back({exit.arc, from, to});
    }
  }

  const ArcGraph& graph_;
  std::optional<std::tuple<DeviceId, Scope, int>> last_search_;
  std::vector<Stop> stops_;
  std::vector<Step> steps_;
  std::vector<int> gates_;
  std::vector<int> stop_numbers_;
};

}  // namespace collsim
