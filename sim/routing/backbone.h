// The devices that shortest paths pass through on their way between other devices.
#pragma once

#include <span>
#include <vector>

#include "sim/core/ids.h"
#include "sim/routing/arc_graph.h"
#include "sim/routing/lists.h"

namespace collsim {

struct Hop {
  ArcId arc = 0;
  DeviceId to = 0;
};

/// The network switches of one part of a graph, and the insides of only those nodes that may be a short cut between
/// switches. The insides of all other nodes, which are most of a cluster's devices, matter only at a path's two ends.
class Backbone {
 public:
  struct Place {
    static constexpr int outside = -1;
    int island = outside;  ///< Its connected component.
    int index = 0;         ///< Among the devices of its island.
    int twins = 0;         ///< The same for devices that have the same neighbours, as the leaves of a pod do.
  };

  Backbone(const ArcGraph& graph, ArcFilter filter);

  bool contains(DeviceId device) const { return places_[device].island != Place::outside; }
  const Place& place(DeviceId device) const { return places_[device]; }
  int island_size(int island) const { return static_cast<int>(islands_[island].size()); }
  int twin_class_count() const { return twin_class_count_; }

  /// In the order listed.
  std::span<const Hop> hops_from(DeviceId device) const { return hops_from_[device]; }
  /// By the neighbour that they leave, and then in the order listed.
  std::span<const Hop> hops_into(DeviceId device) const { return hops_into_[device]; }

 private:
  std::vector<Place> places_;
  Lists<DeviceId> islands_;
  Lists<Hop> hops_from_;
  Lists<Hop> hops_into_;
  int twin_class_count_ = 0;
};

}  // namespace collsim
