// The order in which each channel visits the ranks of one block.
#pragma once

#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "sim/algorithms/planning/tour.h"
#include "sim/core/ids.h"
#include "sim/routing/network.h"
#include "sim/routing/rank_map.h"
#include "sim/routing/router.h"

namespace collsim {

/// Plans one block after another. Blocks that are alike, as the nodes of a cluster are, share one search.
class BlockTours {
 public:
  BlockTours(const Network& network, std::span<const Rank> group);

  /// A tour for each of `terminals`, whose stops are places in `ranks`. It lasts as long as this object does.
  const std::vector<Tour>& plan(std::span<const Rank> ranks, const std::vector<Terminals>& terminals);

 private:
  static constexpr int elsewhere = -1;

  bool needs_search(std::span<const Rank> ranks);
  std::vector<int> possible_neighbours(std::span<const Rank> ranks, int stop) const;
  LegGraph legs_among(std::span<const Rank> ranks);

  const Network& network_;
  Router router_;
  RankMap<int> stops_;  ///< Each rank's place in the block in hand.
  using Shape = std::tuple<std::vector<Terminals>, std::vector<int>, std::vector<TourLeg>>;
  std::map<Shape, std::vector<Tour>> known_;
};

}  // namespace collsim
