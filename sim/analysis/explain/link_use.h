// How hard each link and each tier worked.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sim/analysis/explain/tiers.h"
#include "sim/routing/arc_graph.h"

namespace collsim {

/// The bytes that crossed each arc.
using ArcBytes = std::vector<Bytes>;

/// One direction of a link. Its `use` is its bytes over what it could have carried in the time.
struct BusyLink {
  DeviceId from = 0;
  DeviceId to = 0;
  int tier = 0;
  Bytes bytes;
  Bandwidth capacity;
  double health = 1;
  double use = 0;
};

struct Bottleneck {
  std::vector<BusyLink> links;  ///< Worst first; none if nothing was sent.
  Bandwidth rate;               ///< Of the first, together with the links that it is striped with.
  bool is_degraded = false;     ///< The first is degraded, and the run would be much faster with it repaired.
};

struct TierUse {
  int tier = 0;  ///< Its place in `tiers_of`.
  std::string name;
  std::int64_t links = 0;  ///< Each direction is one.
  std::int64_t links_used = 0;
  double mean_use = 0;  ///< Its bytes over what all its links could have carried.
  double busiest_use = 0;
  bool may_limit = false;  ///< If not, none of its links was ever a flow's bottleneck.
};

class LinkUse {
 public:
  /// `graph` and `tiers` must outlive this.
  LinkUse(const ArcGraph& graph, std::span<const Tier> tiers, const ArcBytes& carried, Duration time);

  /// Busiest first. `limited` says of each arc whether it may have been a bottleneck.
  std::vector<TierUse> by_tier(const std::vector<bool>& limited) const;

  /// The busiest link, and those nearly as busy. A degraded link can hold up one phase of a run and be idle in the
  /// others, so if `degraded_links_limit` the busiest of those come first.
  Bottleneck bottleneck(bool degraded_links_limit) const;

 private:
  struct Entry {
    BusyLink link;
    ArcId arc = 0;
  };

  const ArcGraph* graph_;
  std::span<const Tier> tiers_;
  std::vector<Entry> entries_;  // Busiest first.
};

}  // namespace collsim
