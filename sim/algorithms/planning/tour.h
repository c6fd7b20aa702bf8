// What the searches for a ring's way through one block work on. They know ranks only as stops 0, 1, 2, ...
#pragma once

#include <algorithm>
#include <compare>
#include <numeric>
#include <optional>
#include <vector>

#include "sim/core/units.h"
#include "sim/routing/lists.h"

namespace collsim {

/// Every stop once.
using Tour = std::vector<int>;

/// Where a tour must start and end. If they are the same stop, it is a ring, and there is a leg from its end to its
/// start.
struct Terminals {
  int first = 0;
  int last = 0;

  bool are_closed() const { return first == last; }
  friend auto operator<=>(const Terminals&, const Terminals&) = default;  // NOLINT(modernize-use-nullptr)
};

/// A way from one stop to another that needs no relay.
struct TourLeg {
  int to = 0;
  Bandwidth capacity;

  /// Seconds a byte, for each of `tours` that share the leg. The worst strain on any leg sets the pace of them all.
  double strain(int tours) const { return tours / capacity.value(); }
  friend bool operator<(const TourLeg& a, const TourLeg& b) {
    return a.to != b.to ? a.to < b.to : a.capacity < b.capacity;
  }
};

/// The legs from each stop, in order of where they lead. Each has a leg back.
using LegGraph = Lists<TourLeg>;

inline Tour plain_tour(int stops) {
  Tour tour(stops);
  std::iota(tour.begin(), tour.end(), 0);
  return tour;
}

/// Opens a ring at `terminals`, changing as little as it can.
inline Tour fit_to(Terminals terminals, Tour ring) {
  std::rotate(ring.begin(), std::find(ring.begin(), ring.end(), terminals.first), ring.end());
  if (terminals.are_closed()) return ring;
  const auto last = std::find(ring.begin(), ring.end(), terminals.last);
  if (last == ring.begin() + 1)
    std::reverse(last, ring.end());
  else
    std::rotate(last, last + 1, ring.end());
  return ring;
}

/// What `search(limit)` finds under the lowest of `limits` at which it finds anything.
template <typename Search>
std::optional<Tour> under_lowest_limit(std::vector<double> limits, const Search& search) {
  std::sort(limits.begin(), limits.end());
  limits.erase(std::unique(limits.begin(), limits.end()), limits.end());
  std::optional<Tour> best;
  for (std::size_t low = 0, high = limits.size(); low < high;) {
    const std::size_t middle = (low + high - 1) / 2;
    if (std::optional<Tour> tour = search(limits[middle])) {
      best = std::move(tour);
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return best;
}

}  // namespace collsim
