// Column generation. There are too many trees to list, so the program puts a price on each resource, and a search
// finds trees that are worth more than they cost at those prices.
#include "sim/synthesis/packing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <set>
#include <utility>

#include "sim/synthesis/arborescence.h"
#include "sim/synthesis/packing_program.h"
#include "sim/synthesis/shallow_trees.h"

namespace collsim::synthesis {
namespace {

struct Aim {
  /// A pipeline fills one level after another. One more level on average is worth this share of the time.
  double cost_of_depth = 0;
  std::int64_t work = 0;  ///< About a nanosecond each.
};
constexpr auto aims = std::to_array<Aim>({{0.5, 50'000'000}, {0.05, 100'000'000}, {0.003, 600'000'000}});

/// A larger graph gets several budgets.
constexpr int members_for_a_budget = 64;
constexpr int most_budgets = 6;
constexpr int most_frugal_trees = 256;
/// The program prices only the very busiest resources, and trees found by that alone overload all the others. So its
/// prices are blended with ones that rise smoothly with the load, less and less as the search gets stuck.
constexpr double first_blend = 0.5;
constexpr double last_blend = 1e-4;
constexpr double steepness = 12;
/// The trees of a round see the ones before them, as if they all carried this share of the data.
constexpr double share_of_a_round = 0.3;
constexpr double least_gain = 1e-6;
constexpr std::int64_t work_to_search_a_hop = 40;

class Packer {
 public:
  Packer(const Hops& branches, Collective collective, const Forest& start, Duration bound)
      : branches_{branches},
        collective_{collective},
        blocks_{block_count(collective, branches.members())},
        unit_{bound},
        first_root_{start.pieces.front().tree.root},
        program_{blocks_, branches.resources(), bound},
        lengths_(branches.size()),
        nearest_(branches.members()) {
    Duration longest = 1_ns;
    for (HopId hop = 0; hop < branches.size(); ++hop) longest = std::max(longest, branches[hop].latency);
    // Half of a hop's length is that it is a step, and half is its latency.
    const double level = cost_of_depth_ / branches.members() / blocks_;
    for (HopId hop = 0; hop < branches.size(); ++hop) lengths_[hop] = level * (1 + branches[hop].latency / longest) / 2;
    for (const Piece& piece : start.pieces) {
      add(weighed(piece.tree));
      least_depth_ += cost_of(piece.tree) / cost_of_depth_;
    }
    if (collective == Collective::all_reduce && branches.members() <= members_for_a_budget) {
      for (Tree& tree : equally_short_trees(branches, lengths_, 6 * branches.members())) add(weighed(std::move(tree)));
    }
    program_.solve(0);
  }

  Packing pack(Aim aim) {
    aim.work *= std::clamp(branches_.members() / members_for_a_budget, 1, most_budgets);
    const double factor = aim.cost_of_depth / std::exchange(cost_of_depth_, aim.cost_of_depth);
    program_.scale_costs(factor);
    for (double& length : lengths_) length *= factor;
    work_left_ += aim.work;

    add_frugal_trees(aim.work);
    work_left_ -= program_.solve(std::max(work_left_, aim.work));
    for (double blend = first_blend; blend > last_blend && work_left_ > 0 && !is_unbeatable();) {
      const double before = program_.objective();
      if (add_round_of_trees(blend)) work_left_ -= program_.solve(std::max(work_left_, aim.work / 4));
      if (before - program_.objective() < least_gain && ++rounds_in_vain_ % patience == 0) blend /= 4;
    }
    return solution();
  }

 private:
  /// A degenerate program may need several rounds before it moves.
  static constexpr int patience = 3;

  /// No packing is faster than the bound, or shallower than the one that we start from.
  bool is_unbeatable() const { return program_.objective() < 1 + cost_of_depth_ * least_depth_ + least_gain; }

  int trees_a_round() const { return blocks_ > 1 ? blocks_ : std::clamp(branches_.members(), 16, 64); }

  std::int64_t work_of_a_search() const {
    return work_to_search_a_hop * (branches_.size() + branches_.members() * branches_.members() / 8);
  }

  int next_root() {
    if (has_root(collective_)) return 0;
    return (first_root_ + roots_taken_++) % branches_.members();
  }

  /// The member whose own hops are cheapest on average.
  int idlest_member(const std::vector<double>& prices) const {
    std::vector<double> means(branches_.members());
    for (HopId hop = 0; hop < branches_.size(); ++hop) {
      const int from = branches_[hop].from;
      means[from] += prices[hop] / static_cast<double>(branches_.out_of(from).size());
    }
    return static_cast<int>(std::ranges::min_element(means) - means.begin());
  }

  SharedTree weighed(Tree tree) const {
    std::vector<Load> loads = loads_of(branches_, collective_, tree);
    const int block = block_of(collective_, tree);
    return {std::move(tree), block, std::move(loads)};
  }

  double cost_of(const Tree& tree) const {
    const std::vector<double> distances = distances_along(branches_, tree, lengths_);
    return std::accumulate(distances.begin(), distances.end(), 0.0);
  }

  bool add(SharedTree tree) {
    if (!known_.insert(tree.tree.branch_to).second) return false;
    program_.add_tree(tree.block, tree.loads, cost_of(tree.tree));
    trees_.push_back(std::move(tree));
    return true;
  }

  bool would_help(const SharedTree& tree) const {
    double cost = cost_of(tree.tree);
    for (const Load& load : tree.loads) cost += program_.price(load.resource) * (load.per_byte / unit_);
    return cost < program_.worth(tree.block) - least_gain / blocks_;
  }

  std::vector<double> prices_of_hops(const std::vector<double>& of_resources) const {
    std::vector<double> prices(branches_.size());
    const double scale = 1 / (unit_.value() * blocks_);
    for (HopId hop = 0; hop < branches_.size(); ++hop) {
      for (const Load& load : branches_[hop].loads)
        prices[hop] += of_resources[load.resource] * load.per_byte.value() * scale;
    }
    return prices;
  }

  /// The cheapest tree is easy to find, but not with its depth counted. So each member's distance is first taken to be
  /// its least, and the tree is then mended.
  SharedTree search(int root, const std::vector<double>& prices) {
    work_left_ -= work_of_a_search();
    std::vector<double> costs(prices.size());
    std::ranges::transform(prices, lengths_, costs.begin(), std::plus{});
    if (collective_ == Collective::all_to_all) return weighed(shortest_paths(branches_, root, costs));

    if (!nearest_[root]) nearest_[root] = shortest_paths(branches_, root, lengths_);
    const std::vector<double> least = distances_along(branches_, *nearest_[root], lengths_);
    for (HopId hop = 0; hop < branches_.size(); ++hop) costs[hop] += least[branches_[hop].from];
    Tree tree = rehung(branches_, cheapest_tree(branches_, root, costs), prices, lengths_);
    return weighed(collective_ == Collective::all_reduce ? centred(branches_, tree) : std::move(tree));
  }

  /// With all resources at one price, trees spare the slow ones. In a symmetric machine these are often all it takes.
  void add_frugal_trees(std::int64_t work) {
    const std::vector<double> prices = prices_of_hops(std::vector(branches_.resources(), 1.0 / branches_.members()));
    for (int count = 0; count < std::min(branches_.members(), most_frugal_trees); ++count) {
      // One root can't feed everyone, so there each member passes on a part of the data.
      SharedTree tree = search(has_root(collective_) ? count : next_root(), prices);
      add(has_root(collective_) ? weighed(rerooted(branches_, tree.tree, 0)) : std::move(tree));
      if (work_left_ < (blocks_ > 1 ? -work : work / 2)) return;
    }
  }

  std::vector<double> blended_prices(const std::vector<double>& busy, double blend) const {
    const double busiest = std::ranges::max(busy);
    std::vector<double> prices(busy.size());
    std::ranges::transform(busy, prices.begin(), [&](double time) { return std::exp(steepness * (time - busiest)); });
    const double sum = std::accumulate(prices.begin(), prices.end(), 0.0);
    for (int resource = 0; resource < std::ssize(prices); ++resource)
      prices[resource] = blend * prices[resource] / sum + (1 - blend) * program_.price(resource);
    return prices_of_hops(prices);
  }

  /// On any resource if it carried its whole block, in units of the time so far.
  double heaviest_load(const SharedTree& tree) const {
    return std::ranges::max(tree.loads, {}, &Load::per_byte).per_byte / unit_ / program_.time();
  }

  /// Says whether any might help.
  bool add_round_of_trees(double blend) {
    std::vector<double> busy(branches_.resources());
    const auto take_on = [&](const SharedTree& tree, double share) {
      for (const Load& load : tree.loads) busy[load.resource] += share * (load.per_byte / unit_) / program_.time();
    };
    for (int tree = 0; tree < std::ssize(trees_); ++tree) {
      if (program_.share(tree) > 0) take_on(trees_[tree], program_.share(tree));
    }
    bool has_added = false;
    for (int count = 0; count < trees_a_round(); ++count) {
      const std::vector<double> prices = blended_prices(busy, blend);
      // An all-reduce may meet anywhere, and mostly does so where there is room.
      const bool seeks_room = collective_ == Collective::all_reduce && count % 4 != 0;
      SharedTree tree = search(seeks_room ? idlest_member(prices) : next_root(), prices);
      take_on(tree, share_of_a_round / std::max(heaviest_load(tree), trees_a_round() / static_cast<double>(blocks_)));
      if (would_help(tree)) has_added |= add(std::move(tree));
    }
    return has_added;
  }

  Packing solution() const {
    constexpr double least_share = 1e-7;
    Packing packing;
    for (int tree = 0; tree < std::ssize(trees_); ++tree) {
      if (program_.share(tree) > least_share) packing.emplace_back(trees_[tree]).share = program_.share(tree);
    }
    return packing;
  }

  const Hops& branches_;
  Collective collective_;
  int blocks_;
  Duration unit_;
  int first_root_;
  PackingProgram program_;
  double cost_of_depth_ = aims.front().cost_of_depth;
  double least_depth_ = 0;
  std::vector<double> lengths_;               // By hop: what it adds to the cost for each member beyond it.
  std::vector<std::optional<Tree>> nearest_;  // By root.
  std::vector<SharedTree> trees_;
  std::set<std::vector<HopId>> known_;
  int roots_taken_ = 0;
  int rounds_in_vain_ = 0;
  std::int64_t work_left_ = 0;
};

}  // namespace

std::vector<Packing> pack_trees(const Hops& branches, Collective collective, const Forest& start, Duration bound) {
  Packer packer{branches, collective, start, bound};
  std::vector<Packing> packings;
  packings.reserve(aims.size());
  for (const Aim& aim : aims) packings.push_back(packer.pack(aim));
  return packings;
}

}  // namespace collsim::synthesis
