#include "sim/analysis/likely.h"

#include <algorithm>

#include <fmt/core.h>

namespace collsim {
namespace {

/// Either way, where there is nothing to go by.
constexpr double assumed_factor = 2;

/// Of those for the span, the last that starts at or below the size, or else the first.
const LikelyRange* recorded_range(const Topology& topology, Span span, Bytes size) {
  const LikelyRange* best = nullptr;
  for (const LikelyRange& range : topology.likely) {
    if (range.span != span) continue;
    if (best == nullptr ||
        (best->from > size ? range.from < best->from : range.from <= size && range.from > best->from))
      best = &range;
  }
  return best;
}

}  // namespace

Likely likely_range(const Topology& topology, LibraryName library, const Recipe& recipe, const Result& result) {
  const auto between = [&](double low, double high, std::string unmeasured) {
    return Likely{std::max(result.time * low, result.bound), result.time * high, std::move(unmeasured)};
  };
  const auto assumed = [&](std::string what) { return between(1 / assumed_factor, assumed_factor, std::move(what)); };
  if (library != topology.library || topology.likely.empty()) return assumed("this machine");
  const LikelyRange* range = recorded_range(topology, recipe.span, result.size);
  if (range == nullptr)
    return assumed(recipe.span == Span::network ? "this machine across the network" : "this machine inside a node");
  if (!recipe.unmeasured.empty()) return assumed(recipe.unmeasured);
  const bool is_beyond = result.ranks / result.groups > range->most_ranks;
  return between(range->low, range->high,
                 is_beyond ? fmt::format("over {} ranks of this machine", range->most_ranks) : "");
}

}  // namespace collsim
