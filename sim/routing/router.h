// Finds the way from one rank to another.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sim/core/ids.h"
#include "sim/core/random.h"
#include "sim/core/units.h"
#include "sim/routing/network.h"
#include "sim/routing/path.h"

namespace collsim {

/// One leg of a transfer: two ranks that have a path between them.
struct Connection {
  Rank from = 0;
  Rank to = 0;
  int channel = 0;                  ///< `ecmp` hashes each channel on its own.
  std::optional<DeviceId> out_nic;  ///< If the path leaves the sender's node, it does so by this NIC.
  std::optional<DeviceId> in_nic;   ///< If the path enters the receiver's node, it does so by this NIC.
  bool keeps_to_one_path = false;   ///< It goes by `destination` where the routing is `adaptive` or `spray`.
};

/// A piece of a way that a library has chosen, between devices of any kind.
struct Segment {
  DeviceId from = 0;
  DeviceId to = 0;
  Scope scope = Scope::all;
};

/// What planners need to know of a path.
struct PathSummary {
  Bandwidth width;     ///< Of its narrowest arc, as built.
  Bandwidth capacity;  ///< Of its slowest arc, degraded or not.
  Duration latency;
  int hops = 0;
};

/// Routes are found when asked for, never for all pairs. A router keeps caches, so each thread needs its own; making
/// one is cheap.
class Router {
 public:
  /// Ranks relay only for others of their own group; the groups share no rank.
  /// The routing is the topology's, unless one is given.
  Router(const Network& network, std::span<const std::vector<Rank>> groups, Seed seed,
         std::optional<Routing> routing = {});
  Router(const Network& network, std::span<const Rank> group, Seed seed, std::optional<Routing> routing = {});
  ~Router();

  /// Whether two ranks can do without a relay.
  bool has_path(Rank from, Rank to);

  /// `to` if there is a path from `from`, or else the rank that relays next. Throws an InputError if there is no way.
  Rank next_stop(Rank from, Rank to);

  /// Fills `path`, whose memory is reused. `adaptive` routing reads `active_flows`, which is indexed by arc; under
  /// the other routings it may be empty, and a connection's path never changes.
  void find_path(const Connection& connection, std::span<const std::int32_t> active_flows, Path& path);

  /// The same, along the best path of each segment in turn. Says whether they all have one.
  bool find_path_along(std::span<const Segment> segments, const Connection& connection,
                       std::span<const std::int32_t> active_flows, Path& path);

  /// The path that `destination` routing takes between two ranks, or nothing if they need a relay. All best paths have
  /// its width and hops.
  std::optional<PathSummary> summarize(Rank from, Rank to);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace collsim
