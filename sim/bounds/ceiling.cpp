#include "sim/bounds/ceiling.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "sim/core/quantity_text.h"

namespace collsim::bounding {
namespace {

std::string name_share(double share, int members) {
  const double shards = share * members;
  const int whole_shards = static_cast<int>(std::lround(std::min<double>(shards, members)));
  if (std::abs(shards - whole_shards) > rounding * shards) {
    return share < 100 ? fmt::format("{:.3g} times the buffer", share) : fmt::format("{:.0f} times the buffer", share);
  }
  if (whole_shards == members) return "the whole buffer";
  const int common = std::gcd(whole_shards, members);
  return fmt::format("{}/{} of the buffer", whole_shards / common, members / common);
}

std::string name_members(const Graph& graph, const Parts& cut, int side) {
  std::vector<Rank> ranks;
  for (Vertex member = 0; member < graph.member_count(); ++member) {
    if (cut[member] == side) ranks.push_back(graph.device(member));
  }
  const auto [lowest, highest] = std::ranges::minmax(ranks);
  if (ranks.size() == 1) return fmt::format("rank {}", lowest);
  if (ranks.size() == 2) return fmt::format("ranks {} and {}", lowest, highest);
  if (highest - lowest + 1 == std::ssize(ranks)) return fmt::format("ranks {} to {}", lowest, highest);
  return fmt::format("a set of {} ranks that includes rank {}", ranks.size(), lowest);
}

std::string name_links(const Graph& graph, const Parts& cut) {
  const Network& network = graph.network();
  std::int64_t cables = 0;
  graph.for_each_leaving(cut, [&](const Edge& edge) {
    for (const LinkId link : network.links_of(edge.arc)) cables += network.topology().links[link].count;
  });
  return cables == 1 ? "the link" : fmt::format("the {} links", cables);
}

/// Speaks of the side that has fewer members.
std::string describe_cut(const Graph& graph, const Parts& cut, std::span<const Crossing> crossings) {
  const auto held = std::count(cut.begin(), cut.begin() + graph.member_count(), inside);
  const int side = 2 * held <= graph.member_count() ? inside : outside;
  const Crossing& crossing = crossings[side];
  return fmt::format("{} {} {} must carry {}", name_links(graph, cut), crossing.in < crossing.out ? "out of" : "into",
                     name_members(graph, cut, side), name_share(crossing.larger(), graph.member_count()));
}

}  // namespace

bool Ceiling::offer_cut(Parts cut) {
  const std::vector<Crossing> crossings = needs_.crossings(cut, 2);
  if (crossings[inside].larger() == 0) return false;
  const Bandwidth rate = graph_.capacity_across(cut) / crossings[inside].larger();
  if (!is_above(rate)) return false;
  lower(rate, BoundKind::cut, describe_cut(graph_, cut, crossings));
  cut_ = std::move(cut);
  return true;
}

bool Ceiling::offer_partition(int count, Bandwidth capacity) {
  const int copies = 2 * (count - 1);
  if (copies == 0 || !is_above(capacity / copies)) return false;
  lower(capacity / copies, BoundKind::partition,
        fmt::format("{} {} must send each other {} times the buffer, over links of {} in all", count,
                    count == graph_.member_count() ? "ranks" : "sets of ranks", copies, readable(capacity)));
  return true;
}

bool Ceiling::offer_volume(double share, Bandwidth capacity) {
  if (share == 0 || !is_above(capacity / share)) return false;
  lower(capacity / share, BoundKind::volume,
        fmt::format("even by the shortest ways, links of {} in all must carry {}", readable(capacity),
                    name_share(share, graph_.member_count())));
  return true;
}

bool Ceiling::offer_domain(int count, Bandwidth capacity) {
  const int members = graph_.member_count();
  const double share = (members - 1.0) / members;
  if (!is_above(capacity / (count * share))) return false;
  lower(capacity / (count * share), BoundKind::volume,
        fmt::format("{} ranks of one scale-up domain must each move {}, over links of {} in all", count,
                    name_share(share, members), readable(capacity)));
  return true;
}

void Ceiling::lower(Bandwidth rate, BoundKind kind, std::string reason) {
  rate_ = rate;
  kind_ = kind;
  reason_ = std::move(reason);
}

}  // namespace collsim::bounding
