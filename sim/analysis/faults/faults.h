// Which single failure hurts most?
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/analysis/faults/baseline.h"

namespace collsim {

struct FaultOptions {
  LinkLoss link_loss = LinkLoss::whole;
  /// If simulating every failure comes to fewer transfers than this, none borrows another's times.
  std::int64_t least_transfers_shared = 30'000'000;
};

struct Consequence {
  Failure failure;
  Aftermath aftermath;
  std::optional<Failure> borrowed_from;  ///< The one that was simulated in its place.
};

/// At one size.
struct FaultRanking {
  Result healthy;
  std::vector<Consequence> survived;   ///< Worst first, by the time of the result.
  std::vector<Consequence> stranding;  ///< Those with no result; the most ranks stranded first.
};

/// One for each size. Throws an InputError if the healthy machine can't meet the request, or if it is too large.
std::vector<FaultRanking> rank_failures(const Topology& topology, const RunRequest& request,
                                        const FaultOptions& options = {});

}  // namespace collsim
