// Which rank passes a transfer on, where two ranks have no path.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "sim/core/ids.h"
#include "sim/routing/best_paths.h"
#include "sim/routing/lists.h"
#include "sim/routing/network.h"
#include "sim/routing/rank_map.h"

namespace collsim {

/// Groups of ranks, and the legs within each. A leg within a scale-up domain uses only scale-up links.
class Relays {
 public:
  Relays(const Network& network, std::span<const std::vector<Rank>> groups, BestPaths& paths);

  /// The ranks of its group, domain by domain; none if it has no group.
  std::span<const Rank> group_of(Rank rank) const {
    return members_[rank].group == none ? std::span<const Rank>{} : groups_[members_[rank].group];
  }
  Ends leg(Rank from, Rank to) const { return {from, to, share_domain(from, to) ? Scope::scale_up : Scope::all}; }

  /// The first relay of a way of fewest legs, and of those the widest, between two ranks that have no leg.
  std::optional<Rank> first_relay(Rank from, Rank to);

 private:
  static constexpr int none = -1;

  struct Member {
    int group = none;
    int domain = none;
    int number = none;  ///< Its place among the ranks of all the domains.
  };

  /// The ways to one rank from its domain, or from the whole group: a breadth-first search that goes only as far as it
  /// is asked to.
  struct Ways {
    struct Entry {
      int legs = none;
      Grade width = no_path;  ///< Known once `next` is.
      Rank next = none;
    };
    /// The domain from which a hub was first crossed, or `none` once it leads nowhere new.
    using Crossings = std::unordered_map<int, int>;

    Rank to = 0;
    bool within_domain = false;
    int first_number = 0;
    std::vector<Entry> entries;
    std::vector<Rank> frontier;
    Crossings crossings;
  };

  bool share_domain(Rank a, Rank b) const {
    return network_.has_scale_up_links() && members_[a].domain == members_[b].domain && members_[a].domain != none;
  }
  /// Whether a transfer on its way to `to` may take the leg from `a` to `b`: once in `to`'s domain, it stays there.
  bool may_step(Rank a, Rank b, Rank to) const { return !share_domain(a, to) || share_domain(b, to); }
  Ways::Entry& entry(Ways& ways, Rank rank) const { return ways.entries[members_[rank].number - ways.first_number]; }

  std::span<const int> hubs_of(Rank rank) const { return hubs_of_member_[members_[rank].number]; }

  void find_hubs();
  std::size_t reach(Rank rank, bool within_domain) const;
  template <typename Crosses, typename Visit>
  void for_each_neighbour(Rank rank, bool within_domain, const Crosses& crosses, const Visit& visit) const;
  std::optional<Rank> only_relay(Rank from, Rank to);
  std::unique_ptr<Ways> start_ways(Rank to, bool within_domain);
  void extend(Ways& ways);
  void settle(Ways& ways, Rank from);
  void offer(Rank relay, Grade width);
  Rank pick_offer(Rank to);

  const Network& network_;
  BestPaths& paths_;
  Lists<Rank> domains_;
  Lists<Rank> groups_;
  RankMap<Member> members_;

  // A hub is a connected set of forwarding devices, which gives legs between all the ranks of a group on it. Each group
  // has hubs of its own, and those of scale-up links have odd numbers.
  Lists<int> hubs_of_member_;
  Lists<Rank> ranks_on_hub_;

  std::vector<std::unique_ptr<Ways>> ways_;  ///< Two for each member: from the group, and from its domain.
  std::size_t entry_count_ = 0;
  std::vector<Rank> pending_;
  std::vector<Rank> widest_offers_;
  Grade offered_width_ = no_path;
};

}  // namespace collsim
