// The lowest limit on the algorithm bandwidth found so far, and why it holds.
#pragma once

#include <string>

#include "sim/bounds/bound.h"
#include "sim/bounds/graph.h"
#include "sim/bounds/needs.h"

namespace collsim::bounding {

/// Two rates this close, in proportion, count as equal.
constexpr double rounding = 1e-12;

/// Searches only suggest where to look. Each limit is worked out afresh from the suggestion, so a poor search makes the
/// bound loose, and never wrong. The `offer` functions say whether the ceiling came down.
class Ceiling {
 public:
  Ceiling(const Graph& graph, const Needs& needs) : graph_{graph}, needs_{needs} {}

  const Graph& graph() const { return graph_; }
  const Needs& needs() const { return needs_; }
  Bandwidth rate() const { return rate_; }
  bool is_above(Bandwidth rate) const { return rate < rate_ * (1 - rounding); }
  /// The last cut that lowered the ceiling; empty if none has.
  const Parts& cut() const { return cut_; }
  Bound for_one_byte() const { return {1_B / rate_, kind_, reason_}; }

  bool offer_cut(Parts cut);
  /// For gossip. The actors are split into sets, of which `count` hold members, and `capacity` is the sum of cuts that
  /// part each set from all the others.
  bool offer_partition(int count, Bandwidth capacity);
  /// Links of `capacity` in all must carry `share` of the size in all.
  bool offer_volume(double share, Bandwidth capacity);
  /// For shards. `count` members of one scale-up domain have `capacity` in all for the shards that each of them lacks.
  bool offer_domain(int count, Bandwidth capacity);

 private:
  void lower(Bandwidth rate, BoundKind kind, std::string reason);

  const Graph& graph_;
  const Needs& needs_;
  Bandwidth rate_ = Bandwidth::infinite();
  BoundKind kind_ = BoundKind::cut;
  std::string reason_;
  Parts cut_;
};

}  // namespace collsim::bounding
