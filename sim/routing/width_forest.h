// How wide the widest path between two forwarding devices is, without a search.
#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "sim/core/ids.h"
#include "sim/routing/arc_graph.h"

namespace collsim {

/// The record of a union-find that took the links from the widest down, as Kruskal's algorithm does. Two devices are as
/// well connected as the link that first put them in one set, which a climb of O(log n) steps finds.
class WidthForest {
 public:
  WidthForest(const ArcGraph& graph, ArcFilter filter);

  Grade widest(DeviceId a, DeviceId b) const {
    Grade grade = std::numeric_limits<Grade>::max();
    while (a != b && grade != no_path) {
      if (ties_[a].grade < ties_[b].grade) std::swap(a, b);
      grade = ties_[a].grade;
      a = ties_[a].parent;
    }
    return grade;
  }

  /// The same device for all that have a path between them.
  DeviceId root(DeviceId device) const {
    while (ties_[device].parent != device) device = ties_[device].parent;
    return device;
  }

 private:
  struct Tie {
    DeviceId parent = 0;
    Grade grade = no_path;
  };
  std::vector<Tie> ties_;
};

}  // namespace collsim
