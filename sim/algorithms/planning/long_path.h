// A Hamiltonian cycle in a large, sparse graph, where backtracking would never finish.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/algorithms/planning/tour.h"
#include "sim/core/random.h"
#include "sim/routing/lists.h"

namespace collsim {

/// Grows a path by Warnsdorff's rule. When it is stuck, it joins its end to an earlier stop and reverses what follows
/// (Pósa, 1976), which moves the end; such turns are steered toward a stop not yet visited, and at last to the start.
class LongPath {
 public:
  /// `neighbours` go both ways. The search ends when it has used up `budget`, which it counts down by one for each
  /// stop that it moves or looks at.
  LongPath(const Lists<int>& neighbours, std::int64_t& budget);

  bool is_cycle() const;
  /// All the stops. Those that the path missed follow a neighbour, depth first, so that relays stay short.
  Tour tour() const;

 private:
  static constexpr int none = -1;

  bool is_full() const { return std::ssize(path_) == neighbours_.size(); }
  void visit(int stop);
  bool extend();
  bool steer();
  void measure_distances();
  int distance(int stop, bool odd) const { return distances_[2 * stop + (odd ? 1 : 0)]; }
  bool turn(bool odd);
  void reverse_from(int place);

  const Lists<int>& neighbours_;
  std::int64_t& budget_;
  Random random_{0};
  std::vector<int> path_;
  std::vector<int> places_;     ///< Of each stop in the path.
  std::vector<int> ways_left_;  ///< Each stop's neighbours that are not in the path.
  std::vector<int> distances_;  ///< To the goal from each stop, by a walk of even and of odd length.
};

}  // namespace collsim
