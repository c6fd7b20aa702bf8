#include "sim/synthesis/rounding.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/synthesis/mending.h"
#include "sim/synthesis/strain.h"

namespace collsim::synthesis {
namespace {

constexpr std::int64_t work_to_trade = 500'000;
/// Shares are often fractions with a small denominator, so every count up to this is looked at.
constexpr int most_slots_scanned = 1024;
constexpr double least_gain = 0.001;

class Rounding {
 public:
  /// Rounds down, and gives the slots that are left to the largest remainders.
  Rounding(const Packing& packing, int resources, int slots)
      : packing_{packing}, slots_{slots}, counts_(packing.size()), strain_{resources} {
    of_block_.resize(std::ranges::max_element(packing, {}, &SharedTree::block)->block + 1);
    for (int tree = 0; tree < std::ssize(packing); ++tree) of_block_[packing[tree].block].push_back(tree);
    for (std::vector<int>& trees : of_block_) {
      int left = slots;
      for (const int tree : trees) {
        add(tree, std::min(left, static_cast<int>(packing[tree].share * slots)));
        left -= counts_[tree];
      }
      std::ranges::stable_sort(trees, {}, [&](int tree) { return counts_[tree] - packing[tree].share * slots; });
      for (int place = 0; place < left; ++place) add(trees[place % trees.size()], 1);
    }
  }

  Duration busiest() const { return strain_.busiest(); }

  /// Moves slots from the trees on the busiest resource to other trees, while that evens the load.
  void trade_slots() {
    for (bool has_moved = true; has_moved && work_ < work_to_trade;) {
      const std::int32_t worst = strain_.focus();
      work_ += std::ssize(packing_);
      has_moved = false;
      for (int tree = 0; tree < std::ssize(packing_) && !has_moved && work_ < work_to_trade; ++tree) {
        const bool uses_worst = std::ranges::binary_search(packing_[tree].loads, worst, {}, &Load::resource);
        has_moved = uses_worst && counts_[tree] > 0 && move_a_slot_from(tree);
      }
    }
  }

  Forest forest() const {
    Forest forest{.slots = slots_};
    for (int tree = 0; tree < std::ssize(packing_); ++tree) {
      if (counts_[tree] > 0) forest.pieces.push_back({packing_[tree].tree, counts_[tree]});
    }
    return forest;
  }

 private:
  void add(int tree, int count) {
    counts_[tree] += count;
    strain_.add(packing_[tree].loads, static_cast<double>(count) / slots_);
  }

  double strain_of_one_more(int tree) {
    work_ += std::ssize(packing_[tree].loads);
    return strain_.of_adding(packing_[tree].loads, 1.0 / slots_);
  }

  bool move_a_slot_from(int tree) {
    add(tree, -1);
    int best = tree;
    double least = strain_of_one_more(tree) * (1 - 1e-9);
    for (const int other : of_block_[packing_[tree].block]) {
      const double more = strain_of_one_more(other);
      if (more >= least) continue;
      least = more;
      best = other;
    }
    add(best, 1);
    return best != tree;
  }

  const Packing& packing_;
  int slots_;
  std::vector<int> counts_;  // By tree.
  Strain strain_;
  std::vector<std::vector<int>> of_block_;
  std::int64_t work_ = 0;
};

/// Whether the shares are near whole numbers of slots. By chance they would be a quarter of a slot off.
bool nearly_divides(const Packing& packing, int slots) {
  double error = 0;
  for (const SharedTree& tree : packing) error += std::abs(std::remainder(tree.share * slots, 1));
  return error < 0.1 * static_cast<double>(packing.size());
}

}  // namespace

std::vector<Forest> roundings_of(const Hops& branches, Collective collective, const Packing& packing, int most_slots) {
  std::vector<Forest> forests;
  Duration best = Duration::infinite();
  Duration best_power = best;
  for (int slots = 1; slots <= most_slots; slots += slots < most_slots_scanned ? 1 : slots) {
    const bool is_power = is_power_of_two(slots);
    if (!is_power && !nearly_divides(packing, slots)) continue;
    Rounding rounding{packing, branches.resources(), slots};
    if (!is_power && rounding.busiest() >= best * (1 - least_gain)) continue;
    rounding.trade_slots();
    Forest forest = mended(branches, collective, rounding.forest());
    const Duration busiest = strain_of(branches, collective, forest).busiest();
    if (busiest >= best_power * (1 - least_gain)) continue;
    best = std::min(best, busiest);
    if (is_power) best_power = busiest;
    forests.push_back(std::move(forest));
    if (best_power * (1 - least_gain) <= busiest_in(packing, branches.resources())) break;
  }
  return forests;
}

Duration busiest_in(const Packing& packing, int resources) {
  Strain strain{resources};
  for (const SharedTree& tree : packing) strain.add(tree.loads, tree.share);
  return strain.busiest();
}

}  // namespace collsim::synthesis
