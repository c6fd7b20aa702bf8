#include "sim/routing/router.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "sim/routing/best_paths.h"
#include "sim/routing/groups.h"
#include "sim/routing/path_lattice.h"
#include "sim/routing/relays.h"

namespace collsim {
namespace {

void clear(Path& path) {
  path.shares.clear();
  path.latency = {};
}

/// Sums the shares of any arc that is there twice. The order changes only if there is one.
void merge_repeats(std::vector<ArcShare>& shares, std::vector<ArcShare>& sorted) {
  sorted = shares;
  std::ranges::sort(sorted, {}, &ArcShare::arc);
  if (std::ranges::adjacent_find(sorted, {}, &ArcShare::arc) == sorted.end()) return;
  shares.clear();
  for (const ArcShare& share : sorted) {
    if (!shares.empty() && shares.back().arc == share.arc)
      shares.back().fraction += share.fraction;
    else
      shares.push_back(share);
  }
}

}  // namespace

class Router::State {
 public:
  State(const Network& network, std::span<const std::vector<Rank>> groups, Seed seed, Routing routing)
      : network_{network},
        seed_{seed},
        routing_{routing},
        paths_{network},
        lattice_{network},
        relays_{network, groups, paths_} {}

  bool has_path(Rank from, Rank to) { return from == to || paths_.widest(relays_.leg(from, to)) != no_path; }

  Rank next_stop(Rank from, Rank to) {
    if (has_path(from, to)) return to;
    if (const std::optional<Rank> relay = relays_.first_relay(from, to)) return *relay;
    std::vector<Rank> ranks{relays_.group_of(from).begin(), relays_.group_of(from).end()};
    ranks.insert(ranks.end(), {from, to});
    std::ranges::sort(ranks);
    ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
    require_connected(network_, ranks);
    throw std::logic_error{"only ranks of one group can be relayed between"};
  }

  void find_path(const Connection& connection, std::span<const std::int32_t> active_flows, Path& path) {
    const Trip trip = start_trip(connection, routing_, active_flows);
    const Ends leg = relays_.leg(connection.from, connection.to);
    if ((connection.out_nic || connection.in_nic) && leaves_node(leg, trip, path)) {
      if (route_pinned(leg, connection.out_nic, connection.in_nic, trip, path)) return;
      // One of two pins may still be of use.
      const bool has_both = connection.out_nic && connection.in_nic;
      if (has_both && route_pinned(leg, connection.out_nic, std::nullopt, trip, path)) return;
      if (has_both && route_pinned(leg, std::nullopt, connection.in_nic, trip, path)) return;
    }
    if (!route(leg, trip, path))
      throw std::logic_error{"a connection's ranks have no path; ask for the next stop first"};
  }

  bool find_path_along(std::span<const Segment> segments, const Connection& connection,
                       std::span<const std::int32_t> active_flows, Path& path) {
    Trip trip = start_trip(connection, routing_, active_flows);
    clear(path);
    for (const auto [from, to, scope] : segments) {
      if (from != to && !extend({from, to, scope}, trip, path)) return false;
    }
    if (segments.size() > 1) merge_repeats(path.shares, scratch_.shares);
    return true;
  }

  std::optional<PathSummary> summarize(Rank from, Rank to) {
    if (!route(relays_.leg(from, to), start_trip({from, to}, Routing::destination, {}), scratch_)) return std::nullopt;
    PathSummary summary{Bandwidth::infinite(), Bandwidth::infinite(), scratch_.latency,
                        static_cast<int>(scratch_.shares.size())};
    for (const ArcShare& share : scratch_.shares) {
      summary.width = std::min(summary.width, network_.arcs()[share.arc].nominal);
      summary.capacity = std::min(summary.capacity, network_.arcs()[share.arc].capacity);
    }
    return summary;
  }

 private:
  /// What the choices along one connection's path go by.
  struct Trip {
    Routing routing = Routing::destination;
    unsigned address = 0;  ///< Divided by the number of choices at each branch so far.
    std::uint64_t hash = 0;
    std::span<const std::int32_t> active_flows;
  };

  Trip start_trip(const Connection& connection, Routing routing, std::span<const std::int32_t> active_flows) const {
    if (connection.keeps_to_one_path && routing != Routing::ecmp) routing = Routing::destination;
    const std::vector<int>& addresses = network_.topology().addresses;
    return {routing, static_cast<unsigned>(addresses.empty() ? connection.to : addresses[connection.to]),
            routing == Routing::ecmp ? mix(mix(mix(seed_, connection.from), connection.to), connection.channel) : 0,
            active_flows};
  }

  bool route(const Ends& ends, Trip trip, Path& path) {
    clear(path);
    return ends.from == ends.to || extend(ends, trip, path);
  }

  bool leaves_node(const Ends& leg, const Trip& trip, Path& scratch) {
    if (leg.scope == Scope::scale_up || leg.from == leg.to) return false;
    if (paths_.widest({leg.from, leg.to, Scope::host}) == no_path) return true;
    const Topology& topology = network_.topology();
    return route(leg, trip, scratch) && std::ranges::any_of(scratch.shares, [&](const ArcShare& share) {
             return is_in_scope(topology, topology.links[network_.links_of(share.arc).front()], Scope::fabric);
           });
  }

  /// Takes the best path to the NIC inside each pinned node, and the best between them.
  bool route_pinned(const Ends& leg, std::optional<DeviceId> out, std::optional<DeviceId> in, Trip trip, Path& path) {
    clear(path);
    const Ends between{out.value_or(leg.from), in.value_or(leg.to), out && in ? Scope::fabric : Scope::all};
    const bool found = between.from != between.to && (!out || extend({leg.from, *out, Scope::host}, trip, path)) &&
                       extend(between, trip, path) && (!in || extend({*in, leg.to, Scope::host}, trip, path));
    // The pieces overlap if both ends are in one node, or if a free end is best reached through the other's node.
    if (found) merge_repeats(path.shares, scratch_.shares);
    return found;
  }

  bool extend(const Ends& ends, Trip& trip, Path& path) {
    if (!paths_.aim(ends)) return false;
    switch (trip.routing) {
      case Routing::destination:
        follow(path, [&](DeviceId /*at*/, unsigned count) {
          const unsigned choice = trip.address % count;
          trip.address /= count;
          return choice;
        });
        break;
      case Routing::ecmp: follow(path, [&](DeviceId at, unsigned count) { return mix(trip.hash, at) % count; }); break;
      case Routing::adaptive:
        lattice_.unfold(paths_);
        lattice_.take_least_busy(trip.active_flows, trip.address, path);
        break;
      case Routing::spray:
        lattice_.unfold(paths_);
        lattice_.spray(path);
        break;
    }
    return true;
  }

  template <typename Choose>
  void follow(Path& path, const Choose& choose) {
    const std::size_t first = path.shares.size();
    path.shares.resize(first + paths_.hops());
    paths_.follow(choose, [&](int number, ArcId arc) { path.shares[first + number].arc = arc; });
    for (const ArcShare& share : std::span{path.shares}.subspan(first))
      path.latency += network_.arcs()[share.arc].latency;
  }

  const Network& network_;
  Seed seed_;
  Routing routing_;
  BestPaths paths_;
  PathLattice lattice_;
  Relays relays_;
  Path scratch_;
};

Router::Router(const Network& network, std::span<const std::vector<Rank>> groups, Seed seed,
               std::optional<Routing> routing)
    : state_{std::make_unique<State>(network, groups, seed, routing.value_or(network.topology().routing))} {}
Router::Router(const Network& network, std::span<const Rank> group, Seed seed, std::optional<Routing> routing)
    : Router{network, std::array{std::vector<Rank>{group.begin(), group.end()}}, seed, routing} {}
Router::~Router() = default;

bool Router::has_path(Rank from, Rank to) { return state_->has_path(from, to); }
Rank Router::next_stop(Rank from, Rank to) { return state_->next_stop(from, to); }

void Router::find_path(const Connection& connection, std::span<const std::int32_t> active_flows, Path& path) {
  state_->find_path(connection, active_flows, path);
}

bool Router::find_path_along(std::span<const Segment> segments, const Connection& connection,
                             std::span<const std::int32_t> active_flows, Path& path) {
  return state_->find_path_along(segments, connection, active_flows, path);
}

std::optional<PathSummary> Router::summarize(Rank from, Rank to) { return state_->summarize(from, to); }

}  // namespace collsim
