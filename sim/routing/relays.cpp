#include "sim/routing/relays.h"

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "sim/routing/groups.h"
#include "sim/routing/width_forest.h"

namespace collsim {
namespace {

/// Enough for all pairs of 5,000 ranks, in 300 MB. Past it the ways are forgotten, and found again as needed.
constexpr std::size_t most_entries = 25'000'000;

constexpr bool is_scale_up_hub(int hub) { return hub % 2 == 1; }
constexpr auto every_hub = [](int /*hub*/) { return true; };

}  // namespace

Relays::Relays(const Network& network, std::span<const std::vector<Rank>> groups, BestPaths& paths)
    : network_{network},
      paths_{paths},
      domains_{scale_up_domains(network, groups)},
      members_(network.topology().rank_count, domains_.items().size(), {}) {
  for (const std::vector<Rank>& group : groups)
    groups_.push_back(std::span{domains_.items()}.subspan(groups_.items().size(), group.size()));
  int group = 0;
  int number = 0;
  for (int domain = 0; domain < domains_.size(); ++domain) {
    for (const Rank rank : domains_[domain]) members_.set(rank, {group, domain, number++});
    if (domains_[domain].back() == groups_[group].back()) ++group;
  }
}

void Relays::find_hubs() {
  const WidthForest& all = network_.width_forest(Scope::all, false);
  const WidthForest& scale_up = network_.width_forest(Scope::scale_up, false);
  std::map<std::pair<int, DeviceId>, int> numbers;
  std::vector<int> hubs;
  for (const Rank rank : groups_.items()) {
    const auto number_of = [&](DeviceId root) {
      return numbers.try_emplace({members_[rank].group, root}, static_cast<int>(numbers.size())).first->second;
    };
    hubs.clear();
    for (const Exit& exit : network_.to_forwarders(rank)) {
      hubs.push_back(2 * number_of(all.root(exit.to)));
      if (exit.is_in(Scope::scale_up)) hubs.push_back(2 * number_of(scale_up.root(exit.to)) + 1);
    }
    std::sort(hubs.begin(), hubs.end());
    hubs.erase(std::unique(hubs.begin(), hubs.end()), hubs.end());
    hubs_of_member_.push_back(hubs);
  }
  ranks_on_hub_ = {2 * numbers.size(), [&](const auto& add) {
                     for (const Rank rank : groups_.items()) {
                       for (const int hub : hubs_of(rank)) add(hub, rank);
                     }
                   }};
  ways_.resize(2 * groups_.items().size());
}

/// About how many neighbours a rank has.
std::size_t Relays::reach(Rank rank, bool within_domain) const {
  std::size_t count = network_.to_ranks(rank).size();
  for (const int hub : hubs_of(rank)) {
    if (is_scale_up_hub(hub) || !within_domain) count += ranks_on_hub_[hub].size();
  }
  return count;
}

/// Visits each rank that has a leg to `rank`, perhaps more than once, but skips the hubs that `crosses` refuses.
template <typename Crosses, typename Visit>
void Relays::for_each_neighbour(Rank rank, bool within_domain, const Crosses& crosses, const Visit& visit) const {
  for (const Exit& exit : network_.to_ranks(rank)) {
    if (members_[exit.to].group != members_[rank].group) continue;
    if (exit.is_in(Scope::scale_up) || (!within_domain && !share_domain(rank, exit.to))) visit(exit.to);
  }
  for (const int hub : hubs_of(rank)) {
    if ((within_domain && !is_scale_up_hub(hub)) || !crosses(hub)) continue;
    for (const Rank other : ranks_on_hub_[hub]) {
      if (other != rank && (is_scale_up_hub(hub) || !share_domain(rank, other))) visit(other);
    }
  }
}

std::optional<Rank> Relays::first_relay(Rank from, Rank to) {
  if (members_[from].group == none || members_[from].group != members_[to].group) return std::nullopt;
  if (ways_.empty()) find_hubs();
  if (entry_count_ > most_entries) {
    std::ranges::fill(ways_, nullptr);
    entry_count_ = 0;
  }

  const bool within_domain = share_domain(from, to);
  std::unique_ptr<Ways>& ways = ways_[2 * members_[to].number + (within_domain ? 1 : 0)];
  if (!ways) {
    if (const std::optional<Rank> relay = only_relay(from, to)) return relay;
    ways = start_ways(to, within_domain);
  }
  const Ways::Entry& start = entry(*ways, from);
  while (start.legs == none && !ways->frontier.empty()) extend(*ways);
  if (start.legs == none) return std::nullopt;
  if (start.next == none) settle(*ways, from);
  return start.next;
}

/// One relay is enough round a cut link, and finding it takes no search.
std::optional<Rank> Relays::only_relay(Rank from, Rank to) {
  const bool within_domain = share_domain(from, to);
  const Rank lonelier = reach(from, within_domain) <= reach(to, within_domain) ? from : to;
  offered_width_ = no_path;
  for_each_neighbour(lonelier, within_domain, every_hub, [&](Rank relay) {
    offer(relay, std::min(paths_.widest(leg(from, relay)), paths_.widest(leg(relay, to))));
  });
  return offered_width_ == no_path ? std::nullopt : std::optional{pick_offer(to)};
}

std::unique_ptr<Relays::Ways> Relays::start_ways(Rank to, bool within_domain) {
  const std::span<const Rank> ranks = within_domain ? domains_[members_[to].domain] : group_of(to);
  auto ways = std::make_unique<Ways>(Ways{.to = to,
                                          .within_domain = within_domain,
                                          .first_number = members_[ranks.front()].number,
                                          .entries = std::vector<Ways::Entry>(ranks.size()),
                                          .frontier = {to}});
  entry(*ways, to) = {.legs = 0, .width = std::numeric_limits<Grade>::max(), .next = to};
  entry_count_ += ranks.size();
  return ways;
}

/// Reaches the ranks that are one leg farther away.
void Relays::extend(Ways& ways) {
  pending_.clear();
  for (const Rank rank : ways.frontier) {
    // A hub gives no legs within a domain, so it has served its last rank only when two domains have crossed it.
    const auto leads_somewhere_new = [&](int hub) {
      const auto [crossing, is_first] = ways.crossings.try_emplace(hub, members_[rank].domain);
      if (is_first) return true;
      if (crossing->second == none || crossing->second == members_[rank].domain) return false;
      crossing->second = none;
      return true;
    };
    const int legs = entry(ways, rank).legs + 1;
    for_each_neighbour(rank, ways.within_domain, leads_somewhere_new, [&](Rank other) {
      if (entry(ways, other).legs != none || !may_step(other, rank, ways.to)) return;
      entry(ways, other).legs = legs;
      pending_.push_back(other);
    });
  }
  ways.frontier = std::vector<Rank>{pending_};
}

/// Chooses the next stop of `from`, and first of all the ranks that it might go through.
void Relays::settle(Ways& ways, Rank from) {
  pending_.assign(1, from);
  while (!pending_.empty()) {
    const Rank rank = pending_.back();
    Ways::Entry& here = entry(ways, rank);
    if (here.next != none) {
      pending_.pop_back();
      continue;
    }
    offered_width_ = no_path;
    for_each_neighbour(rank, share_domain(rank, ways.to), every_hub, [&](Rank other) {
      const Ways::Entry& there = entry(ways, other);
      if (there.legs != here.legs - 1) return;
      if (there.next == none)
        pending_.push_back(other);
      else if (pending_.back() == rank)
        offer(other, std::min(there.width, paths_.widest(leg(rank, other))));
    });
    if (pending_.back() != rank) continue;
    here.width = offered_width_;
    here.next = pick_offer(ways.to);
  }
}

void Relays::offer(Rank relay, Grade width) {
  if (width == no_path || width < offered_width_) return;
  if (width > offered_width_) widest_offers_.clear();
  offered_width_ = width;
  widest_offers_.push_back(relay);
}

Rank Relays::pick_offer(Rank to) {
  std::sort(widest_offers_.begin(), widest_offers_.end());
  const auto count = std::unique(widest_offers_.begin(), widest_offers_.end()) - widest_offers_.begin();
  return widest_offers_[to % count];
}

}  // namespace collsim
