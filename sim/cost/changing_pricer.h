// Prices transfers on a network whose links slow down or fail during the run.
#pragma once

#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "sim/cost/network_pricer.h"

namespace collsim {

/// The network from one time on.
struct Epoch {
  Epoch(Duration time, Topology damaged) : start{time}, topology{std::move(damaged)}, network{topology} {}

  Duration start;
  Topology topology;
  Network network;
};

/// In order of time, after the first. A deque never moves them.
using Epochs = std::deque<Epoch>;

Epochs epochs_of(const Topology& topology);

/// Resources keep the numbers that they have in the first network.
class ChangingPricer final : public Pricer {
 public:
  /// All three must outlive the pricer.
  ChangingPricer(const Network& first, const Epochs& later, const Schedule& schedule, Seed seed);

  std::span<const Bandwidth> capacities() const override { return capacities_; }
  const Leg* leg(const Journey& journey, Waypoint from) override;
  bool adapts() const override { return present_->adapts(); }
  void give_back(std::span<const Use> uses) override;
  Duration next_change() const override { return next_ < later_.size() ? later_[next_].start : Duration::infinite(); }
  void change() override;

 private:
  const Network& first_;
  const Epochs& later_;
  const Schedule& schedule_;
  Seed seed_;
  std::size_t next_ = 0;
  std::optional<NetworkPricer> present_;
  std::vector<Bandwidth> capacities_;
  std::vector<ResourceId> first_numbers_;    // For each resource of the present network.
  std::vector<ResourceId> present_numbers_;  // For each of the first.
  Leg leg_;
  std::vector<Use> uses_;
};

}  // namespace collsim
