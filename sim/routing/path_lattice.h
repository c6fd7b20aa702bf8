// The routings that look at every best path at once.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/routing/best_paths.h"
#include "sim/routing/path.h"

namespace collsim {

/// The best paths between two ends, written out as an acyclic graph. Its memory is reused.
class PathLattice {
 public:
  explicit PathLattice(const ArcGraph& graph) : graph_{graph} {}

  void unfold(BestPaths& paths);

  /// Adds all the paths to `path`, with an even split at each branch.
  void spray(Path& path);
  /// Adds the path whose arcs have, in sum, the fewest active flows per unit of nominal bandwidth. Ties go as under
  /// `destination` routing, which uses up `address`.
  void take_least_busy(std::span<const std::int32_t> active_flows, unsigned& address, Path& path);

 private:
  struct Branch {
    ArcId arc = 0;
    int to = 0;
  };
  struct Junction {
    DeviceId device = 0;
    int hops_left = 0;
    int first_branch = 0;
    int branch_count = 0;
    double fraction = 0;  ///< Of a sprayed flow that comes this way.
    Duration latency;     ///< Of the slowest way here.
    double load = 0;      ///< Of the least busy way on.
  };

  int junction_at(DeviceId device, int hops_left);
  std::span<const Branch> branches_of(const Junction& junction) const {
    return std::span{branches_}.subspan(junction.first_branch, junction.branch_count);
  }

  const ArcGraph& graph_;
  std::vector<Junction> junctions_;  ///< From the start to the end.
  std::vector<Branch> branches_;
  std::vector<int> junction_numbers_;  ///< By device; stale entries are told by their junction.
};

}  // namespace collsim
