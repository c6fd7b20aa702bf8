#include "sim/analysis/explain/link_use.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace collsim {
namespace {

/// A link limits the run if its use is at least this share of the busiest one's.
constexpr double nearly_as_busy = 0.98;

/// For each device, the one that stands for it in arcs.
std::vector<DeviceId> arc_ends(const Topology& topology) {
  std::vector<DeviceId> ends(topology.devices.size());
  std::iota(ends.begin(), ends.end(), 0);
  for (const std::vector<DeviceId>& group : topology.striped) {
    for (const DeviceId member : group) ends[member] = group.front();
  }
  return ends;
}

/// So that rounding does not decide between links that are equally busy.
float without_noise(double use) { return static_cast<float>(use); }

}  // namespace

LinkUse::LinkUse(const ArcGraph& graph, std::span<const Tier> tiers, const ArcBytes& carried, Duration time)
    : graph_{&graph}, tiers_{tiers} {
  const Topology& topology = graph.topology();
  std::vector<int> tier_of(topology.links.size());
  for (int tier = 0; tier < std::ssize(tiers); ++tier) {
    for (const LinkId link : tiers[tier].links) tier_of[link] = tier;
  }
  const std::vector<DeviceId> ends = arc_ends(topology);
  for (ArcId id = 0; id < std::ssize(graph.arcs()); ++id) {
    const Arc& arc = graph.arcs()[id];
    const double use = time > Duration{} ? carried[id] / arc.capacity / time : 0;
    for (const LinkId member : graph.links_of(id)) {
      const Link& link = topology.links[member];
      const auto [from, to] = ends[link.a] == arc.from ? std::pair{link.a, link.b} : std::pair{link.b, link.a};
      const Bytes bytes = carried[id] * (link.capacity() / arc.capacity);
      entries_.push_back({{from, to, tier_of[member], bytes, link.capacity(), link.health, use}, id});
    }
  }
  std::ranges::stable_sort(entries_, {}, [](const Entry& entry) {
    return std::pair{-without_noise(entry.link.use), entry.link.health};
  });
}

std::vector<TierUse> LinkUse::by_tier(const std::vector<bool>& limited) const {
  std::vector<TierUse> uses;
  uses.reserve(tiers_.size());
  for (int tier = 0; tier < std::ssize(tiers_); ++tier) uses.push_back({tier, tiers_[tier].name});
  std::vector<Bandwidth> capacities(uses.size());
  for (const Entry& entry : entries_) capacities[entry.link.tier] += entry.link.capacity;
  for (const auto& [link, arc] : entries_) {
    TierUse& use = uses[link.tier];
    ++use.links;
    if (link.bytes > Bytes{}) ++use.links_used;
    use.mean_use += link.use * (link.capacity / capacities[link.tier]);
    use.busiest_use = std::max(use.busiest_use, link.use);
    use.may_limit = use.may_limit || limited[arc];
  }
  std::ranges::stable_sort(uses, std::greater{}, [](const TierUse& use) { return without_noise(use.busiest_use); });
  return uses;
}

Bottleneck LinkUse::bottleneck(bool degraded_links_limit) const {
  Bottleneck bottleneck;
  std::vector<bool> listed(entries_.size());
  const auto list_busiest = [&](bool only_degraded) {
    double least = 0;
    for (std::size_t place = 0; place < entries_.size(); ++place) {
      const auto& [link, arc] = entries_[place];
      if (only_degraded && link.health >= 1) continue;
      least = std::max(least, nearly_as_busy * link.use);
      if (link.use == 0 || link.use < least) return;
      if (listed[place]) continue;
      listed[place] = true;
      if (bottleneck.links.empty()) bottleneck.rate = graph_->arcs()[arc].capacity;
      bottleneck.links.push_back(link);
    }
  };
  if (degraded_links_limit) list_busiest(true);
  bottleneck.is_degraded = !bottleneck.links.empty();
  list_busiest(false);
  return bottleneck;
}

}  // namespace collsim
