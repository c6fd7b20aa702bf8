// What the runs of one schedule share, whatever their size. Each piece is worked out when it is first needed.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "sim/core/lazy.h"
#include "sim/core/random.h"
#include "sim/cost/changing_pricer.h"
#include "sim/cost/demand.h"
#include "sim/cost/journeys.h"
#include "sim/engine/shortcuts/fold.h"
#include "sim/engine/shortcuts/lockstep.h"
#include "sim/routing/network.h"
#include "sim/schedule/census.h"

namespace collsim {

/// Fewer transfers than this need so little time and memory that there is no need to sample what each takes.
inline constexpr std::int64_t least_transfers_sampled = 200'000;

/// Threads may share them.
class Preparations {
 public:
  /// The network must outlive them.
  Preparations(const Network& network, Schedule schedule, Seed seed);

  const Network& network() const { return network_; }
  const Schedule& schedule() const { return schedule_; }
  const Census& census() const { return census_; }
  std::unique_ptr<Pricer> pricer() const;

  /// The network after each timed fault.
  const Epochs& epochs() const;
  const Demand& demand() const;
  const TypicalTransfer& typical() const;
  /// Of those sampled. A library's stages hide them.
  bool has_relays() const { return !schedule_.parts.front().carrier && typical().hops > 1; }
  /// Relays can make one transfer the work of dozens.
  std::int64_t in_legs(std::int64_t transfers) const;

  /// Folding needs a graph that is too large to keep. It lasts as long as the caller's `scratch`.
  using Scratch = Lazy<std::optional<TransferGraph>>;

  /// Each is null if it does not apply.
  const Fold* fold(const Scratch& scratch) const;
  const Fold* priced_once() const;
  const Merger* merger(Likeness likeness, const Scratch& scratch) const;
  const Lockstep* lockstep(const Reporter& report) const;

 private:
  std::optional<TransferGraph> graph() const;

  const Network& network_;
  Schedule schedule_;
  Seed seed_;
  Census census_;
  Lazy<Epochs> epochs_;
  Lazy<Demand> demand_;
  Lazy<TypicalTransfer> typical_;
  Lazy<std::optional<Fold>> fold_;
  Lazy<std::optional<Fold>> priced_once_;
  std::array<Lazy<std::optional<Merger>>, 2> mergers_;  // For each likeness.
  Lazy<std::optional<Lockstep>> lockstep_;
};

}  // namespace collsim
