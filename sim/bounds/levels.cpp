#include "sim/bounds/levels.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <tuple>

#include "sim/routing/components.h"
#include "sim/routing/groups.h"
#include "sim/routing/lists.h"

namespace collsim::bounding {
namespace {

constexpr int most_tiers = 32;

struct Tie {
  Vertex a = 0;
  Vertex b = 0;
  Bandwidth capacity;
};

/// Links hold devices together in this order: by scope, from the ranks upwards, the widest first, then the shortest.
using Tier = std::tuple<Scope, int, Bandwidth, Duration>;

Tier tier_of(const Graph& graph, Vertex from, const Edge& edge, bool tells_speeds_apart) {
  const int height = std::min(graph.height(from) + graph.height(edge.to), most_tiers / 2);
  if (!tells_speeds_apart) return {graph.scope(edge), height, {}, {}};
  return {graph.scope(edge), height, edge.capacity * -1, graph.network().arcs()[edge.arc].latency};
}

/// The links of each tier, from the lowest. Speeds are not told apart if that would make too many tiers.
Lists<Tie> sort_into_tiers(const Graph& graph, bool tells_speeds_apart) {
  std::map<Tier, int> numbers;  // In order of discovery.
  std::vector<std::uint8_t> number_of_link;
  const auto has_too_many = [&] { return tells_speeds_apart && numbers.size() > most_tiers; };
  graph.for_each_link([&](Vertex from, const Edge& edge) {
    if (has_too_many()) return;
    const Tier tier = tier_of(graph, from, edge, tells_speeds_apart);
    number_of_link.push_back(numbers.try_emplace(tier, static_cast<int>(numbers.size())).first->second);
  });
  if (has_too_many()) return sort_into_tiers(graph, false);

  std::vector<int> places(numbers.size());
  int place = 0;
  for (const auto& entry : numbers) places[entry.second] = place++;
  return {numbers.size(), [&](const auto& add) {
            auto number = number_of_link.begin();
            graph.for_each_link([&](Vertex from, const Edge& edge) {
              add(places[*number++], Tie{from, edge.to, edge.capacity});
            });
          }};
}

/// The sets that the tiers so far hold together. They are numbered by their first vertex, so those with members come
/// first.
class Level {
 public:
  explicit Level(const Graph& graph) : parts_(graph.size()), count_{graph.size()}, members_{graph.member_count()} {
    std::iota(parts_.begin(), parts_.end(), 0);
  }

  const Parts& parts() const { return parts_; }
  int count_with_members() const { return *std::max_element(parts_.begin(), parts_.begin() + members_) + 1; }

  void join(std::span<const Tie> ties) {
    Components joined(count_);
    for (const Tie& tie : ties) joined.join(parts_[tie.a], parts_[tie.b]);
    std::vector<int> numbers(count_, -1);
    int count = 0;
    for (int part = 0; part < count_; ++part) {
      int& number = numbers[joined.leader(part)];
      if (number < 0) number = count++;
      numbers[part] = number;
    }
    for (int& part : parts_) part = numbers[part];
    count_ = count;
  }

  /// The capacity that leaves each part, given all the links that may.
  std::vector<Bandwidth> outflows(std::span<const Tie> ties) const {
    std::vector<Bandwidth> outflows(count_);
    for (const Tie& tie : ties) {
      if (parts_[tie.a] == parts_[tie.b]) continue;
      outflows[parts_[tie.a]] += tie.capacity;
      outflows[parts_[tie.b]] += tie.capacity;
    }
    return outflows;
  }

 private:
  Parts parts_;
  int count_;
  int members_;
};

void offer_worst_part(Ceiling& ceiling, const Level& level, std::span<const Bandwidth> outflows) {
  const std::vector<Crossing> crossings = ceiling.needs().crossings(level.parts(), level.count_with_members());
  int worst = 0;
  Bandwidth lowest = Bandwidth::infinite();
  for (int part = 0; part < std::ssize(crossings); ++part) {
    if (crossings[part].larger() == 0) continue;
    const Bandwidth rate = outflows[part] / crossings[part].larger();
    if (rate >= lowest * (1 - rounding)) continue;
    lowest = rate;
    worst = part;
  }
  if (!ceiling.is_above(lowest)) return;
  Parts cut = level.parts();
  for (int& part : cut) part = part == worst ? inside : outside;
  ceiling.offer_cut(std::move(cut));
}

void offer_all_parts(Ceiling& ceiling, const Level& level, std::span<const Bandwidth> outflows) {
  std::vector<bool> is_counted(outflows.size());
  Bandwidth capacity;
  for (const Vertex actor : ceiling.graph().actors()) {
    const int part = level.parts()[actor];
    if (!is_counted[part]) capacity += outflows[part];
    is_counted[part] = true;
  }
  ceiling.offer_partition(level.count_with_members(), capacity);
}

/// The members of a domain reach each other only by its own links, and the rest only across any cut round them.
class Domains {
 public:
  explicit Domains(const Graph& graph) : domain_of_(graph.member_count()), scale_up_(graph.member_count()) {
    std::vector<Rank> ranks;
    std::vector<Vertex> member_of(graph.network().topology().rank_count);
    for (Vertex member = 0; member < graph.member_count(); ++member) {
      member_of[ranks.emplace_back(graph.device(member))] = member;
      for (const Edge& edge : graph.edges(member)) {
        if (graph.scope(edge) == Scope::scale_up) scale_up_[member] += edge.capacity;
      }
    }
    const Lists<Rank> domains = scale_up_domains(graph.network(), ranks);
    for (int domain = 0; domain < domains.size(); ++domain) {
      for (const Rank rank : domains[domain]) domain_of_[member_of[rank]] = domain;
    }
  }

  /// Those parts whose members are all of one domain.
  void offer_parts(Ceiling& ceiling, const Level& level, std::span<const Bandwidth> outflows) const {
    struct Tally {
      int members = 0;
      int domain = 0;
      bool is_mixed = false;
      Bandwidth scale_up;
    };
    std::vector<Tally> tallies(level.count_with_members());
    for (Vertex member = 0; member < std::ssize(domain_of_); ++member) {
      Tally& tally = tallies[level.parts()[member]];
      tally.is_mixed |= tally.members++ > 0 && tally.domain != domain_of_[member];
      tally.domain = domain_of_[member];
      tally.scale_up += scale_up_[member];
    }
    for (int part = 0; part < std::ssize(tallies); ++part) {
      const Tally& tally = tallies[part];
      if (!tally.is_mixed && tally.members > 1) ceiling.offer_domain(tally.members, tally.scale_up + outflows[part]);
    }
  }

 private:
  std::vector<int> domain_of_;
  std::vector<Bandwidth> scale_up_;
};

/// A switch that copies could make one crossing serve many members.
std::optional<Domains> domains_if_they_limit(const Ceiling& ceiling) {
  const Graph& graph = ceiling.graph();
  const bool may_limit = ceiling.needs().spread() == Spread::shards && graph.network().has_scale_up_links() &&
                         std::ssize(graph.actors()) == graph.member_count();
  return may_limit ? std::optional{Domains{graph}} : std::nullopt;
}

}  // namespace

void try_levels(Ceiling& ceiling) {
  const Lists<Tie> tiers = sort_into_tiers(ceiling.graph(), true);
  std::span<const Tie> unjoined = tiers.items();
  Level level{ceiling.graph()};
  const std::optional<Domains> domains = domains_if_they_limit(ceiling);
  for (int tier = 0; tier < tiers.size() && level.count_with_members() > 1; ++tier) {
    const std::vector<Bandwidth> outflows = level.outflows(unjoined);
    offer_worst_part(ceiling, level, outflows);
    if (ceiling.needs().is_gossip()) offer_all_parts(ceiling, level, outflows);
    if (domains) domains->offer_parts(ceiling, level, outflows);
    level.join(tiers[tier]);
    unjoined = unjoined.subspan(tiers[tier].size());
  }
}

}  // namespace collsim::bounding
