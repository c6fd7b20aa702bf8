// Simulates members, transfers and resources that behave alike just once. This is exact.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/cost/pricer.h"
#include "sim/schedule/schedule.h"

namespace collsim {

/// A schedule with one member for each class of members, whose flows are weighted by how many they stand for.
class Fold {
 public:
  /// Gives nothing unless every step is steady, routes are fixed, and there is symmetry to use.
  static std::optional<Fold> of(const Schedule& schedule, Pricer& pricer);

  /// It has no ranks, and runs only with a FoldPricer.
  const Schedule& schedule() const { return schedule_; }
  /// Of the schedule before it was folded.
  std::int64_t transfers_per_chunk() const { return transfers_per_chunk_; }

 private:
  friend class FoldBuilder;
  friend class FoldPricer;

  /// For one send of one part.
  struct Tariff {
    std::vector<int> first_branch;     ///< For each member.
    std::vector<Waypoint> first_legs;  ///< For each member's branches.
  };

  Schedule schedule_;
  std::int64_t transfers_per_chunk_ = 0;
  std::vector<Bandwidth> capacities_;
  std::vector<std::vector<Tariff>> tariffs_;  // By part and send.
  std::vector<Leg> legs_;                     // A waypoint is an index of these.
};

class FoldPricer final : public Pricer {
 public:
  explicit FoldPricer(const Fold& fold) : fold_{fold} {}

  std::span<const Bandwidth> capacities() const override { return fold_.capacities_; }
  const Leg* leg(const Journey& journey, Waypoint from) override;

 private:
  const Fold& fold_;
};

}  // namespace collsim
