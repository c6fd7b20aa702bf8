// All the best paths between two devices: the widest, then those clear of CPUs, then those of fewest hops.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sim/core/ids.h"
#include "sim/routing/approach.h"
#include "sim/routing/network.h"
#include "sim/routing/signposts.h"

namespace collsim {

/// Two ranks or NICs. Where a route of `Scope::all` ends at a NIC, it does so on the NIC's fabric side.
struct Ends {
  DeviceId from = 0;
  DeviceId to = 0;
  Scope scope = Scope::all;

  bool operator==(const Ends&) const = default;
};

/// Holds the paths between one pair of ends at a time. A width forest says which arcs they may use, an approach covers
/// each end, and signposts cover the backbone between them.
class BestPaths {
 public:
  explicit BestPaths(const Network& network) : network_{network}, source_{network}, target_{network} {}

  /// The width of the best paths, or `no_path`. It is quicker than `aim`, and leaves the aim as it is.
  Grade widest(const Ends& ends);
  /// Turns to the paths between `ends`, if there are any.
  bool aim(const Ends& ends);

  DeviceId start() const { return start_; }
  int hops() const { return hops_; }
  /// The ways on from a device that is `hops_left` from the end, in the order listed. They last until the next call.
  std::span<const Hop> choices(DeviceId at, int hops_left);

  /// Follows one path. `choose(device, count)` picks among two or more choices, and `take(number, arc)` gets each of
  /// the `hops()` arcs, though not in order.
  template <typename Choose, typename Take>
  void follow(const Choose& choose, const Take& take) {
    DeviceId at = start_;
    const auto advance = [&](int number, std::span<const Hop> ways) {
      const Hop& hop = ways[ways.size() == 1 ? 0 : choose(at, static_cast<unsigned>(ways.size()))];
      take(number, hop.arc);
      at = hop.to;
    };
    if (!ends_are_forced_) {
      for (int number = 0; number < hops_; ++number) advance(number, choices(at, hops_ - number));
      return;
    }

    const Approach::Stop& entry = source_.stops()[source_.gates().front()];
    const Goal& goal = goals_.front();
    for (int stop = source_.gates().front(); stop != 0; stop = source_.steps()[stop - 1].from)
      take(source_.stops()[stop].depth - 1, source_.steps()[stop - 1].arc);
    for (int stop = target_.gates().front(); stop != 0; stop = target_.steps()[stop - 1].from)
      take(hops_ - target_.stops()[stop].depth, reverse_of(target_.steps()[stop - 1].arc));
    at = entry.device;
    for (int number = entry.depth; at != goal.device; ++number)
      advance(number, goal.signposts->next_hops(at, goal.device));
  }

 private:
  /// A device at which paths leave the backbone.
  struct Goal {
    DeviceId device = 0;
    int depth = 0;                   ///< Hops from there to the end.
    int best_total = 0;              ///< The hops of the shortest whole path that crosses the backbone to it.
    Signposts* signposts = nullptr;  ///< Null if no path does.
  };

  struct Answer {
    std::optional<Ends> ends;
    Grade widest = no_path;
  };

  Scope first_scope(DeviceId end, Scope scope) const;
  Grade find_direct_links(const Ends& ends, std::vector<Hop>* widest_links) const;
  Grade widest_through_forwarders(const Ends& ends, bool avoids_cpus);
  BackboneMap& map_of(ArcFilter filter);
  void count_hops();
  int hops_across_backbone(const Approach::Stop& entry);
  void add_backbone_choices(DeviceId at, int hops_left);

  const Network& network_;
  std::array<const WidthForest*, ArcFilter::kinds> forests_{};
  std::vector<std::unique_ptr<BackboneMap>> maps_;  ///< By filter number.
  std::size_t map_memory_ = 0;
  std::array<Answer, 2> last_answers_;  ///< Through any forwarders, and clear of CPUs.

  DeviceId start_ = 0;
  int hops_ = 0;
  bool ends_are_forced_ = false;
  BackboneMap* map_ = nullptr;
  Approach source_;
  Approach target_;
  std::vector<int> hops_left_;  ///< For each stop of the source's approach; too many if it is on no best path.
  std::vector<Goal> goals_;
  std::vector<Hop> choices_;
};

}  // namespace collsim
