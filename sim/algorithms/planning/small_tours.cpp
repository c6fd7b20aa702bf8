#include "sim/algorithms/planning/small_tours.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <tuple>
#include <utility>

#include "sim/core/random.h"

namespace collsim {
namespace {

constexpr int steps_per_search = 4'000;
constexpr int steps_in_all = 400'000;
constexpr int most_attempts = 400;
constexpr double unusable = std::numeric_limits<double>::infinity();

using StopSet = std::uint64_t;
template <typename Value>
using ByStop = std::array<Value, most_stops_of_small_tour>;

constexpr StopSet only(int stop) { return StopSet{1} << static_cast<unsigned>(stop); }

/// Finds tours one after another, each on the legs that those before it have strained least.
class Attempt {
 public:
  /// Attempt 0 follows the stops' own order where it can; the others break ties at random.
  Attempt(const LegGraph& graph, int number) : graph_{graph}, number_{number}, random_{static_cast<Seed>(number)} {}

  std::optional<Tour> add_tour(Terminals terminals) {
    terminals_ = terminals;
    std::vector<double> limits;
    for (int from = 0; from < graph_.size(); ++from) {
      strains_[from].fill(unusable);
      for (const TourLeg& leg : graph_[from])
        limits.push_back(strains_[from][leg.to] = leg.strain(loads_[from][leg.to] + 1));
    }
    std::optional<Tour> tour = under_lowest_limit(std::move(limits), [&](double limit) { return find_tour(limit); });
    if (!tour) return tour;
    worst_strain_ = std::max(worst_strain_, strain_of(*tour));
    for (int leg = 0; leg < leg_count(); ++leg) ++loads_[(*tour)[leg]][(*tour)[(leg + 1) % graph_.size()]];
    previous_ = *tour;
    return tour;
  }

  double worst_strain() const { return worst_strain_; }
  int steps() const { return steps_; }

 private:
  int leg_count() const { return graph_.size() - (terminals_.are_closed() ? 0 : 1); }

  double strain_of(const Tour& tour) const {
    double worst = 0;
    for (int leg = 0; leg < leg_count(); ++leg)
      worst = std::max(worst, strains_[tour[leg]][tour[(leg + 1) % tour.size()]]);
    return worst;
  }

  std::optional<Tour> find_tour(double limit) {
    if (number_ == 0) {
      if (Tour plain = fit_to(terminals_, plain_tour(graph_.size())); strain_of(plain) <= limit) return plain;
    }
    // A ring's reverse is free, but such pairs can't fill a mesh of an even number of stops: odd attempts do without.
    if (number_ % 2 == 0 && !previous_.empty()) {
      if (Tour back = fit_to(terminals_, {previous_.rbegin(), previous_.rend()}); strain_of(back) <= limit) return back;
    }

    ways_out_ = {};
    ways_in_ = {};
    for (int from = 0; from < graph_.size(); ++from) {
      for (const TourLeg& leg : graph_[from]) {
        if (strains_[from][leg.to] > limit) continue;
        ways_out_[from] |= only(leg.to);
        ways_in_[leg.to] |= only(from);
      }
    }
    tour_.assign(1, terminals_.first);
    last_step_ = steps_ + steps_per_search;
    if (!complete((only(graph_.size()) - 1) & ~only(terminals_.first) & ~only(terminals_.last))) return std::nullopt;
    if (!terminals_.are_closed()) tour_.push_back(terminals_.last);
    return tour_;
  }

  /// Takes the tour through all of `left`, to a stop that has a leg to the last.
  bool complete(StopSet left) {
    const int at = tour_.back();
    if (left == 0) return (ways_out_[at] & only(terminals_.last)) != 0;
    if (++steps_ > last_step_ || strands_a_stop(at, left)) return false;

    // The least strained leg first, and then the stop with the fewest ways on (Warnsdorff's rule).
    std::vector<std::tuple<double, int, double, int>> choices;
    for (StopSet rest = ways_out_[at] & left; rest != 0; rest &= rest - 1) {
      const int next = std::countr_zero(rest);
      choices.emplace_back(strains_[at][next], std::popcount(ways_out_[next] & left),
                           number_ == 0 ? 0 : random_.fraction(), next);
    }
    std::sort(choices.begin(), choices.end());
    return std::ranges::any_of(choices, [&](const auto& choice) {
      tour_.push_back(std::get<3>(choice));
      if (complete(left & ~only(tour_.back()))) return true;
      tour_.pop_back();
      return false;
    });
  }

  bool strands_a_stop(int at, StopSet left) const {
    for (StopSet rest = left; rest != 0; rest &= rest - 1) {
      const int stop = std::countr_zero(rest);
      const StopSet before = ways_in_[stop] & (left | only(at));
      const StopSet after = ways_out_[stop] & (left | only(terminals_.last));
      const bool must_turn_back = before == after && std::has_single_bit(before) && at != terminals_.last;
      if (before == 0 || after == 0 || must_turn_back) return true;
    }
    return (ways_in_[terminals_.last] & left) == 0;
  }

  const LegGraph& graph_;
  int number_;
  Random random_;
  ByStop<ByStop<int>> loads_{};
  Tour previous_;
  double worst_strain_ = 0;
  int steps_ = 0;

  // The search for one tour.
  Terminals terminals_;
  ByStop<ByStop<double>> strains_{};  ///< With that tour added.
  ByStop<StopSet> ways_out_{};
  ByStop<StopSet> ways_in_{};
  Tour tour_;
  int last_step_ = 0;
};

/// No plan does better: each stop must spread the tours that leave it over its legs.
double least_possible_strain(const LegGraph& graph, std::span<const Terminals> terminals) {
  double bound = 0;
  for (int stop = 0; stop < graph.size(); ++stop) {
    const auto leaving =
        std::ranges::count_if(terminals, [&](Terminals ends) { return ends.are_closed() || ends.last != stop; });
    std::vector<double> strains;
    for (const TourLeg& leg : graph[stop]) {
      for (int tours = 1; tours <= leaving; ++tours) strains.push_back(leg.strain(tours));
    }
    if (strains.empty()) continue;
    std::nth_element(strains.begin(), strains.begin() + leaving - 1, strains.end());
    bound = std::max(bound, strains[leaving - 1]);
  }
  return bound;
}

}  // namespace

std::vector<std::optional<Tour>> find_small_tours(const LegGraph& graph, std::span<const Terminals> terminals) {
  // Early tours may leave no room for the last, and starting afresh finds a full set sooner than backtracking does.
  const double bound = least_possible_strain(graph, terminals);
  const int attempts = terminals.size() == 1 ? 4 : most_attempts;
  std::vector<std::optional<Tour>> best;
  std::pair<std::ptrdiff_t, double> best_flaws{std::ssize(terminals) + 1, 0};  // Tours missing, and the worst strain.
  for (int number = 0, steps = 0; number < attempts && steps < steps_in_all; ++number) {
    Attempt attempt{graph, number};
    std::vector<std::optional<Tour>> tours;
    for (const Terminals ends : terminals) tours.push_back(attempt.add_tour(ends));
    steps += attempt.steps() + static_cast<int>(terminals.size()) * graph.size();

    const std::pair flaws{std::count(tours.begin(), tours.end(), std::nullopt), attempt.worst_strain()};
    if (flaws < best_flaws) {
      best = std::move(tours);
      best_flaws = flaws;
    }
    if (flaws.first == 0 && flaws.second <= bound) break;
  }
  return best;
}

}  // namespace collsim
