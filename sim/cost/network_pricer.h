// Prices transfers by their routes through a network, at the machine's α, β and γ.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/cost/pricer.h"
#include "sim/cost/switch_trees.h"
#include "sim/routing/router.h"
#include "sim/schedule/schedule.h"

namespace collsim {

/// The resources are the network's arcs, and then one reducer for each rank. A waypoint is the rank reached.
class NetworkPricer final : public Pricer {
 public:
  /// Both must outlive the pricer. The routing is the topology's, unless one is given.
  NetworkPricer(const Network& network, const Schedule& schedule, Seed seed, std::optional<Routing> routing = {});

  std::span<const Bandwidth> capacities() const override { return capacities_; }
  const Leg* leg(const Journey& journey, Waypoint from) override;
  bool adapts() const override { return !active_flows_.empty(); }
  void give_back(std::span<const Use> uses) override;

 private:
  const Leg* hop(const Journey& journey, Rank from, bool reduces);
  const Leg* tree(const Journey& journey);
  const Leg* along(const Path& path, Waypoint next, bool holds_lane);
  const Leg* reduction(Rank rank);

  const Network& network_;
  const Schedule& schedule_;
  MachineCost cost_;
  Router router_;
  std::optional<SwitchTrees> trees_;
  std::vector<Bandwidth> capacities_;
  std::vector<std::int32_t> active_flows_;  // For each arc; kept only under adaptive routing.
  Path path_;
  Leg leg_;
};

}  // namespace collsim
