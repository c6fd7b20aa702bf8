// Runs a collective or some traffic once more, to record it.
#pragma once

#include <cstdint>
#include <optional>

#include "sim/analysis/recording/recording.h"
#include "sim/analysis/request.h"
#include "sim/routing/network.h"
#include "sim/schedule/traffic.h"

namespace collsim {

/// A run is stopped once it has launched so many legs, which takes about a second.
inline constexpr std::int64_t most_legs_recorded = 1'000'000;

/// Of `request.algorithm`, which is not `auto`. Each gives nothing if more than the most would be in flight at once.
std::optional<Recording> record(const Network& network, const RunRequest& request, Bytes size);
std::optional<Recording> record(const Network& network, const Traffic& traffic, const SimulationOptions& options);

}  // namespace collsim
