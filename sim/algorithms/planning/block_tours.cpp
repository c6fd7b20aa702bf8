#include "sim/algorithms/planning/block_tours.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "sim/algorithms/planning/large_tours.h"
#include "sim/algorithms/planning/small_tours.h"

namespace collsim {
namespace {

std::vector<Tour> search(const LegGraph& graph, const std::vector<Terminals>& terminals) {
  std::vector<std::optional<Tour>> found(terminals.size());
  if (graph.size() <= most_stops_of_small_tour) found = find_small_tours(graph, terminals);
  const auto missing = static_cast<int>(std::count(found.begin(), found.end(), std::nullopt));
  const std::vector<Tour> rings = missing > 0 ? find_large_rings(graph, missing) : std::vector<Tour>{};

  std::vector<Tour> tours;
  auto ring = rings.begin();
  for (std::size_t i = 0; i < terminals.size(); ++i)
    tours.push_back(found[i] ? std::move(*found[i]) : fit_to(terminals[i], *ring++));
  return tours;
}

}  // namespace

BlockTours::BlockTours(const Network& network, std::span<const Rank> group)
    : network_{network}, router_{network, group, 0}, stops_(network.topology().rank_count, group.size(), elsewhere) {}

const std::vector<Tour>& BlockTours::plan(std::span<const Rank> ranks, const std::vector<Terminals>& terminals) {
  const int size = static_cast<int>(ranks.size());
  for (int stop = 0; stop < size; ++stop) stops_.set(ranks[stop], stop);
  const LegGraph graph = needs_search(ranks) ? legs_among(ranks) : LegGraph{};
  for (const Rank rank : ranks) stops_.set(rank, elsewhere);

  std::vector<int> sizes{size};
  for (int stop = 0; stop < graph.size(); ++stop) sizes.push_back(static_cast<int>(graph[stop].size()));
  std::vector<Tour>& tours = known_[{terminals, std::move(sizes), graph.items()}];
  if (!tours.empty()) return tours;
  if (graph.size() > 0) return tours = search(graph, terminals);
  for (const Terminals ends : terminals) tours.push_back(fit_to(ends, plain_tour(size)));
  return tours;
}

/// Ranks that meet only in switches are best left in order of closeness, as long as each has a path to the next.
bool BlockTours::needs_search(std::span<const Rank> ranks) {
  if (ranks.size() < 3) return false;
  const auto is_in_block = [&](const Exit& exit) { return stops_[exit.to] != elsewhere; };
  for (std::size_t stop = 0; stop < ranks.size(); ++stop) {
    if (std::ranges::any_of(network_.to_ranks(ranks[stop]), is_in_block)) return true;
    if (!router_.has_path(ranks[stop], ranks[(stop + 1) % ranks.size()])) return true;
  }
  return false;
}

/// In a small block, all the stops; in a large one, those linked to `stop` and those beside it in order.
std::vector<int> BlockTours::possible_neighbours(std::span<const Rank> ranks, int stop) const {
  const int size = static_cast<int>(ranks.size());
  if (size <= most_stops_of_small_tour) return plain_tour(size);
  std::vector<int> others{(stop + 1) % size, (stop + size - 1) % size};
  for (const Exit& exit : network_.to_ranks(ranks[stop])) {
    if (stops_[exit.to] != elsewhere) others.push_back(stops_[exit.to]);
  }
  std::sort(others.begin(), others.end());
  others.erase(std::unique(others.begin(), others.end()), others.end());
  return others;
}

LegGraph BlockTours::legs_among(std::span<const Rank> ranks) {
  std::vector<std::pair<int, TourLeg>> legs;
  for (int from = 0; from < std::ssize(ranks); ++from) {
    for (const int to : possible_neighbours(ranks, from)) {
      if (to == from) continue;
      if (const std::optional<PathSummary> path = router_.summarize(ranks[from], ranks[to]))
        legs.push_back({from, {to, path->capacity}});
    }
  }
  return {ranks.size(), [&](const auto& add) {
            for (const auto& leg : legs) add(leg.first, leg.second);
          }};
}

}  // namespace collsim
