// Finds ranks whose routes to far ranks are the same from some switch on.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/routing/lists.h"
#include "sim/routing/network.h"

namespace collsim {

/// A rank has a gateway if just one way that crosses no CPU leads from it to the fabric: the ramp. Under `destination`
/// and `spray` routing, ranks whose ramps are alike and end at one switch share the rest of any route that `is_shared`.
class Gateways {
 public:
  /// `groups` are the router's.
  Gateways(const Network& graph, std::span<const std::vector<Rank>> groups);

  /// Empty if the rank has no gateway.
  std::span<const ArcId> ramp(Rank rank) const { return ramps_[rank]; }
  /// Where the ramp ends.
  std::optional<DeviceId> gateway(Rank rank) const;
  bool have_like_ramps(Rank a, Rank b) const;

  /// Whether nothing but the fabric joins the two.
  bool are_far(Rank a, Rank b) const { return domains_[a] != domains_[b] && nodes_[a] != nodes_[b]; }
  /// Whether a route of this width is sure to beat any detour through a CPU.
  bool is_shared(Bandwidth width) const { return width >= widest_detour_; }

 private:
  const ArcGraph& graph_;
  Lists<ArcId> ramps_;
  std::vector<int> domains_;  // For each rank.
  std::vector<int> nodes_;    // For each rank; one that is in none has a number of its own.
  Bandwidth widest_detour_;
};

}  // namespace collsim
