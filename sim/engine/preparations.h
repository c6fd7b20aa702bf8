// What the runs of one schedule share, whatever their size. Each piece is worked out when it is first needed.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "sim/core/lazy.h"
#include "sim/core/random.h"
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

  const Schedule& schedule() const { return schedule_; }
  const Census& census() const { return census_; }
  std::unique_ptr<Pricer> pricer() const;

  const TypicalTransfer& typical() const;
  /// Relays can make one transfer the work of dozens.
  std::int64_t in_legs(std::int64_t transfers) const;

  /// Each is null if it does not apply.
  const Fold* fold() const;
  const Fold* merged() const;
  const Lockstep* lockstep(const Reporter& report) const;

 private:
  using Folding = std::optional<Fold> (*)(const Schedule&, const TransferGraph&);
  std::optional<Fold> folded(Folding folding) const;

  const Network& network_;
  Schedule schedule_;
  Seed seed_;
  Census census_;
  Lazy<TypicalTransfer> typical_;
  Lazy<std::optional<Fold>> fold_;
  Lazy<std::optional<Fold>> merged_;
  Lazy<std::optional<Lockstep>> lockstep_;
};

}  // namespace collsim
