// Simulates members, transfers and resources that behave alike just once.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/cost/pricer.h"
#include "sim/engine/shortcuts/folded_legs.h"
#include "sim/engine/shortcuts/refinement.h"
#include "sim/schedule/schedule.h"

namespace collsim {

/// Every step must be steady, and routes fixed.
bool can_be_folded(const Schedule& schedule, const Pricer& pricer);

/// A schedule with one member for each class of members, whose flows are weighted by how many they stand for.
class Fold {
 public:
  /// This is exact. Gives nothing if there is no symmetry to use.
  static std::optional<Fold> by_symmetry(const Schedule& schedule, const TransferGraph& graph);

  /// Folds nothing. But each route is found just once, and loses the resources that can never be its bottleneck.
  static Fold priced_once(const Schedule& schedule, const TransferGraph& graph);

  /// It has no ranks, and runs only with a FoldPricer.
  const Schedule& schedule() const { return schedule_; }
  /// Of the schedule before it was folded.
  std::int64_t transfers_per_chunk() const { return transfers_per_chunk_; }
  int bottlenecks() const { return legs_.bottlenecks; }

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
  std::vector<std::vector<Tariff>> tariffs_;  // By part and send.
  FoldedLegs legs_;
};

/// Members of one role, folded into one though their links differ.
struct Merger {
  /// Gives nothing if there are too many roles, or relays, whose queues neither fold has.
  static std::optional<Merger> of(const Schedule& schedule, const TransferGraph& graph, Likeness likeness);

  Fold harshest;
  /// Members that fall out of step can fill each other's gaps, and so beat even this. They do if their costs differ, or
  /// if their lanes have no window, and then there is none.
  std::optional<Fold> mildest;
};

class FoldPricer final : public Pricer {
 public:
  explicit FoldPricer(const Fold& fold) : fold_{fold} {}

  std::span<const Bandwidth> capacities() const override { return fold_.legs_.capacities; }
  const Leg* leg(const Journey& journey, Waypoint from) override;

 private:
  const Fold& fold_;
};

}  // namespace collsim
