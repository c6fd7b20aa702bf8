#include "sim/algorithms/planning/large_tours.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "sim/algorithms/planning/long_path.h"
#include "sim/algorithms/planning/square_swaps.h"

namespace collsim {
namespace {

class RingPairs {
 public:
  explicit RingPairs(const LegGraph& graph)
      : graph_{graph},
        loads_(graph.items().size()),
        budget_per_search_{std::min<std::int64_t>(50'000'000, std::int64_t{1000} * graph.size() * graph.size()) +
                           std::int64_t{500} * graph.size()},
        budget_{2 * budget_per_search_} {}

  bool has_budget() const { return budget_ > 0; }

  const std::vector<Tour>& cycles() const { return cycles_; }

  /// Says whether it found one. Its legs are then counted as used in both directions.
  bool add_cycle() {
    std::vector<double> limits;
    for (const TourLeg& leg : graph_.items()) {
      if (limits.empty() || limits.back() != strain_of(leg)) limits.push_back(strain_of(leg));
    }
    if (!cycles_.empty() && use_up_the_last_legs(std::ranges::min(limits))) return true;
    std::optional<Tour> ring = under_lowest_limit(std::move(limits), [&](double limit) { return find_cycle(limit); });
    if (!ring) return false;
    count_loads(*ring);
    cycles_.push_back(std::move(*ring));
    return true;
  }

  Tour ring_with_gaps() const {
    std::int64_t budget = budget_per_search_;
    return LongPath{neighbours_under(Bandwidth::infinite().value()), budget}.tour();
  }

 private:
  std::ptrdiff_t number_of(const TourLeg& leg) const { return &leg - graph_.items().data(); }
  double strain_of(const TourLeg& leg) const { return leg.strain(loads_[number_of(leg)] + 1); }

  const TourLeg* leg_between(int from, int to) const {
    const auto leg = std::ranges::lower_bound(graph_[from], to, {}, &TourLeg::to);
    return leg != graph_[from].end() && leg->to == to ? &*leg : nullptr;
  }

  /// The two directions of a leg may take different routes, and both must do.
  bool is_under(double limit, int from, const TourLeg& leg) const {
    return strain_of(leg) <= limit && strain_of(*leg_between(leg.to, from)) <= limit;
  }

  Lists<int> neighbours_under(double limit) const {
    return {static_cast<std::size_t>(graph_.size()), [&](const auto& add) {
              for (int from = 0; from < graph_.size(); ++from) {
                for (const TourLeg& leg : graph_[from]) {
                  if (is_under(limit, from, leg)) add(from, leg.to);
                }
              }
            }};
  }

  void count_loads(const Tour& ring) {
    for (int place = 0; place < graph_.size(); ++place) {
      const int from = ring[place];
      const int to = ring[(place + 1) % graph_.size()];
      ++loads_[number_of(*leg_between(from, to))];
      ++loads_[number_of(*leg_between(to, from))];
    }
  }

  /// With just two good legs left at each stop, there is no choice, and only changing the other cycles can close one.
  bool use_up_the_last_legs(double limit) {
    if (std::ranges::max(loads_) > 1) return false;
    const Lists<int> spare = neighbours_under(limit);
    for (int stop = 0; stop < graph_.size(); ++stop) {
      const auto is_unused = [&](int to) { return loads_[number_of(*leg_between(stop, to))] == 0; };
      if (spare[stop].size() != 2 || !std::ranges::all_of(spare[stop], is_unused)) return false;
    }
    std::optional<std::vector<Tour>> cycles = with_one_more_ring(cycles_, spare);
    if (!cycles) return false;
    cycles_ = std::move(*cycles);
    std::ranges::fill(loads_, 0);
    for (const Tour& cycle : cycles_) count_loads(cycle);
    return true;
  }

  std::optional<Tour> find_cycle(double limit) {
    const Lists<int> neighbours = neighbours_under(limit);
    bool plain_order_will_do = true;
    for (int stop = 0; stop < graph_.size(); ++stop) {
      if (neighbours[stop].size() < 2) return std::nullopt;
      plain_order_will_do =
          plain_order_will_do && std::ranges::binary_search(neighbours[stop], (stop + 1) % graph_.size());
    }
    if (plain_order_will_do) return plain_tour(graph_.size());

    std::int64_t left = budget_per_search_;
    const LongPath path{neighbours, left};
    budget_ -= budget_per_search_ - left;
    return path.is_cycle() ? std::optional{path.tour()} : std::nullopt;
  }

  const LegGraph& graph_;
  std::vector<Tour> cycles_;
  std::vector<int> loads_;
  std::int64_t budget_per_search_;
  std::int64_t budget_;  ///< Once it is spent, the rings found so far are used again.
};

}  // namespace

std::vector<Tour> find_large_rings(const LegGraph& graph, int count) {
  RingPairs pairs{graph};
  std::vector<Tour> rings;
  const auto add_pair = [&](const Tour& ring) {
    rings.push_back(ring);
    rings.emplace_back(ring.rbegin(), ring.rend());
  };
  while (2 * std::ssize(pairs.cycles()) < count && pairs.has_budget() && pairs.add_cycle()) continue;
  std::ranges::for_each(pairs.cycles(), add_pair);
  if (rings.empty()) add_pair(pairs.ring_with_gaps());

  const std::size_t found = rings.size();
  rings.resize(count);
  for (std::size_t ring = found; ring < rings.size(); ++ring) rings[ring] = rings[ring - found];
  return rings;
}

}  // namespace collsim
