#include "sim/synthesis/drafts.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "sim/algorithms/job.h"
#include "sim/synthesis/matching.h"
#include "sim/synthesis/rounding.h"
#include "sim/synthesis/shallow_trees.h"

namespace collsim::synthesis {
namespace {

/// Up to this many members, every search is quick enough to be made.
constexpr int few_members = 64;
/// Packing needs a tree for each block in each of its rounds.
constexpr int most_blocks_packed = 256;
/// Matching does not see that one copy through a NIC can serve a whole node, so it is for direct networks.
constexpr int most_hops_a_member_matched = 16;
constexpr int most_slots_matched = 512;
/// Beyond a few members, a matching that is this near the bound saves the packing.
constexpr double near_enough = 1.02;
constexpr int most_slots_a_block = 8192;

std::string count_of(std::size_t count, std::string_view what) {
  return fmt::format("{} {}{}", count, what, count == 1 ? "" : "s");
}

bool are_alike(const Packing& a, const Packing& b) {
  return std::ranges::equal(a, b, [](const SharedTree& one, const SharedTree& other) {
    return one.tree.branch_to == other.tree.branch_to && std::abs(one.share - other.share) < 1e-9;
  });
}

class Drafter {
 public:
  Drafter(const Hops& hops, Collective collective, Duration bound)
      : hops_{hops}, branches_{hops.as_branches(collective)}, collective_{collective}, bound_{bound} {}

  std::vector<Draft> run() && {
    const Forest quickest = quickest_forest(branches_, collective_);
    refuse_long_ways(quickest);
    add(count_of(quickest.pieces.size(), "tree") + " of least latency", collective_, quickest);
    if (collective_ == Collective::all_reduce && hops_.members() <= few_members) add_flood();
    const bool is_matched = add_matchings() && hops_.members() > few_members;
    if (!is_matched && block_count(collective_, hops_.members()) <= most_blocks_packed) add_packings(quickest);
    return std::move(drafts_);
  }

 private:
  void refuse_long_ways(const Forest& forest) const {
    if (collective_ != Collective::all_to_all) return;
    std::int64_t crossings = 0;
    for (const Piece& piece : forest.pieces)
      crossings += std::accumulate(piece.tree.depth.begin(), piece.tree.depth.end(), 0);
    if (crossings <= most_crossings) return;
    throw DoesNotApply{fmt::format("it handles an all-to-all whose blocks take up to {} hops in all, and these take {}",
                                   most_crossings, crossings)};
  }

  Draft& add(std::string name, std::function<Timetable()> timetable) {
    Forecast forecast{hops_, timetable()};
    return drafts_.emplace_back(Draft{std::move(name), families_++, std::move(timetable), std::move(forecast)});
  }

  Draft& add(std::string name, Collective collective, Forest forest) {
    const int slots = forest.slots;
    Draft& draft = add(std::move(name), [&hops = hops_, collective, forest = std::move(forest)] {
      return timetable_of(hops, collective, forest);
    });
    draft.slots_a_block = slots;
    return draft;
  }

  void add_flood() {
    add("a flood of every input",
        [&hops = hops_, forest = quickest_forest(hops_, Collective::all_gather)] { return flood(hops, forest); });
  }

  /// Says whether one is near the bound.
  bool add_matchings() {
    const int members = hops_.members();
    if (has_root(collective_) || collective_ == Collective::all_to_all) return false;
    if (hops_.size() > most_hops_a_member_matched * members) return false;
    // The two halves of an all-reduce run one after the other, so each has the links to itself.
    const Hops& branches = collective_ == Collective::all_reduce ? hops_ : branches_;
    const int finest = members <= few_members ? std::min(16, most_slots_matched / members) : 1;
    bool is_near = false;
    for (const int slots : std::set{1, static_cast<int>(std::bit_floor(static_cast<unsigned>(finest)))}) {
      Forest forest = matched_forest(branches, slots);
      if (collective_ == Collective::all_reduce) forest.slots *= members;
      std::string name = count_of(forest.pieces.size(), "slot") + " matched to links step by step";
      Draft& draft = add(std::move(name), collective_, std::move(forest));
      draft.may_be_cut = false;
      is_near |= draft.forecast.draining(1) <= bound_ * near_enough;
    }
    return is_near;
  }

  void add_packings(const Forest& quickest) {
    const std::int64_t crossings_a_slot = drafts_.front().forecast.crossings(1);
    const auto most_slots = std::clamp<std::int64_t>(most_crossings / 4 / crossings_a_slot, 1, most_slots_a_block);
    const std::vector<Packing> packings = pack_trees(branches_, collective_, quickest, bound_);
    for (std::size_t index = 0; index < packings.size(); ++index) {
      if (index > 0 && are_alike(packings[index], packings[index - 1])) continue;
      add_roundings(packings[index], static_cast<int>(most_slots));
    }
  }

  void add_roundings(const Packing& packing, int most_slots) {
    const int family = families_;
    const Duration unrounded = busiest_in(packing, branches_.resources());
    for (Forest& forest : roundings_of(branches_, collective_, packing, most_slots)) {
      std::string name = count_of(forest.pieces.size(), "packed tree");
      Draft& draft = add(std::move(name), collective_, std::move(forest));
      draft.family = family;
      draft.unrounded = unrounded;
    }
  }

  const Hops& hops_;
  Hops branches_;
  Collective collective_;
  Duration bound_;
  std::vector<Draft> drafts_;
  int families_ = 0;
};

}  // namespace

std::vector<Draft> drafts_for(const Hops& hops, Collective collective, Duration bound) {
  return Drafter{hops, collective, bound}.run();
}

}  // namespace collsim::synthesis
