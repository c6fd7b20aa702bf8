// The network as a schedule sees it: which members can send to which without a relay, and what that takes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/core/random.h"
#include "sim/core/units.h"
#include "sim/routing/network.h"
#include "sim/schedule/collective.h"

namespace collsim::synthesis {

using HopId = std::int32_t;
inline constexpr HopId no_hop = -1;

/// For how long one byte keeps a resource busy: one direction of a link, or a member's reducer.
struct Load {
  std::int32_t resource = 0;
  Duration per_byte;
};

struct Hop {
  int from = 0;
  int to = 0;
  Duration latency;
  std::vector<Load> loads;
};

/// Switches are gone from this graph. They live on as the resources that hops share.
class Hops {
 public:
  /// Throws DoesNotApply if there would be more than `most_hops`.
  Hops(const Network& network, const std::vector<Rank>& ranks, Seed seed, int most_hops);

  /// Trees are always grown from the root outwards. Here each hop has the cost of all that the collective sends along
  /// such a branch: copies outwards, sums inwards, or both. Resources that can never be the busiest are left out.
  Hops as_branches(Collective collective) const;

  int members() const { return static_cast<int>(into_.size()); }
  int resources() const { return resources_; }
  int size() const { return static_cast<int>(hops_.size()); }
  /// Hops are numbered in order of their senders.
  const Hop& operator[](HopId hop) const { return hops_[hop]; }
  std::span<const HopId> into(int member) const { return into_[member]; }
  std::span<const HopId> out_of(int member) const { return out_of_[member]; }
  HopId reverse(HopId hop) const { return reverses_[hop]; }
  /// What adding costs the member. Nothing, if that is free.
  std::span<const Load> reducer(int member) const { return reducers_[member]; }

 private:
  void index();
  void drop_shadowed_resources();

  std::vector<Hop> hops_;
  std::vector<std::vector<HopId>> into_;
  std::vector<std::vector<HopId>> out_of_;
  std::vector<HopId> reverses_;
  std::vector<std::vector<Load>> reducers_;
  int resources_ = 0;
};

inline bool copies_outwards(Collective collective) {
  return collective == Collective::all_reduce || !has_sums(collective);
}

}  // namespace collsim::synthesis
