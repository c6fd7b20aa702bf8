// Prices transfers by their routes through a network, at the machine's α, β and γ or at a library's costs.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/cost/carrier.h"
#include "sim/cost/pricer.h"
#include "sim/cost/switch_trees.h"
#include "sim/routing/router.h"
#include "sim/schedule/schedule.h"

namespace collsim {

/// The capacity of every worker and device limit. A stage that is slower than this takes more than its bytes of it.
inline constexpr Bandwidth worker_capacity = 1_GBps;

/// The resources are the network's arcs, one reducer for each rank, and then the carriers' device limits and workers.
class NetworkPricer final : public Pricer {
 public:
  /// Both must outlive the pricer. The routing is the topology's, unless one is given.
  NetworkPricer(const Network& network, const Schedule& schedule, Seed seed, std::optional<Routing> routing = {});

  std::span<const Bandwidth> capacities() const override { return capacities_; }
  const Leg* leg(const Journey& journey, Waypoint from) override;
  bool adapts() const override { return !active_flows_.empty(); }
  void give_back(std::span<const Use> uses) override;

  /// From now on, a library's transfer whose own way is cut goes through other ranks, and is not refused.
  void relay_where_cut() { relays_where_cut_ = true; }

 private:
  void add_carriers_resources();
  /// To the receiver, or to the next relay.
  Connection connection_of(const Journey& journey, Rank from, Rank to) const;
  const Path& tree_of(const Journey& journey);
  void add_use(Use use);
  /// Of a leg between two ranks, or of a tree in the switches.
  Duration all_joined(const Journey& journey, Rank from, Rank to) const;
  double speed_of(DeviceId device) const;

  // With no carrier, a waypoint is the rank reached.
  const Leg* hop(const Journey& journey, Rank from, bool reduces);
  const Leg* along(const Path& path, Waypoint next, bool holds_lane);
  const Leg* reduction(Rank rank);

  // With one, it is that rank and the number of the next stage.
  const Leg* carried(const Journey& journey, Waypoint from);
  /// Fills `stages_` for the piece of a journey that starts at a rank, and gives the rank where that ends.
  Rank find_stages(const Journey& journey, Rank from);
  /// Whether the stages that were found need links that are gone.
  bool is_cut(const Connection& connection);
  void add_links(const Journey& journey, const Stage& stage, Connection connection);

  const Network& network_;
  const Schedule& schedule_;
  MachineCost cost_;
  Router router_;
  std::optional<SwitchTrees> trees_;
  std::vector<Bandwidth> capacities_;
  std::vector<std::int32_t> active_flows_;  // For each arc; kept only under adaptive routing.
  ResourceId first_device_limit_ = 0;
  std::vector<ResourceId> first_workers_;  // For each part.
  std::vector<Stage> stages_;
  Path path_;
  Leg leg_;
  bool relays_where_cut_;
};

}  // namespace collsim
