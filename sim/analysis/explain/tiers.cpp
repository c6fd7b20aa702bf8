#include "sim/analysis/explain/tiers.h"

#include <map>
#include <utility>

#include <fmt/core.h>

#include "sim/core/quantity_text.h"
#include "sim/topology/write.h"

namespace collsim {
namespace {

/// What the summary of a topology calls a link between these two.
std::string tier_between(const Device& a, const Device& b) { return fmt::format("{} - {}", role_of(a), role_of(b)); }

}  // namespace

std::vector<Tier> tiers_of(const Topology& topology) {
  std::vector<Tier> tiers;
  std::map<std::string, std::map<Bandwidth, std::size_t>> places;
  for (LinkId id = 0; id < std::ssize(topology.links); ++id) {
    const Link& link = topology.links[id];
    if (link.cut) continue;
    std::string name = tier_between(topology.devices[link.a], topology.devices[link.b]);
    if (!places.contains(name)) {
      std::string reversed = tier_between(topology.devices[link.b], topology.devices[link.a]);
      if (places.contains(reversed)) name = std::move(reversed);
    }
    const auto [place, is_new] = places[name].try_emplace(link.bandwidth, tiers.size());
    if (is_new) tiers.push_back({name});
    tiers[place->second].links.push_back(id);
  }
  for (const auto& [name, by_rate] : places) {
    if (by_rate.size() == 1) continue;
    for (const auto& [rate, place] : by_rate) tiers[place].name = fmt::format("{} ({})", name, readable(rate));
  }
  return tiers;
}

}  // namespace collsim
