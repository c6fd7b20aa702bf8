// Which algorithm is fastest at each size?
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sim/analysis/request.h"
#include "sim/analysis/result.h"
#include "sim/topology/topology.h"

namespace collsim {

struct Comparison {
  /// For each size in the order asked for, a result for each algorithm, always in the same order.
  std::vector<std::vector<Result>> by_size;
  std::vector<LeftOut> left_out;
};

/// Runs every algorithm that applies, or those in `request.algorithm`, with commas between; and the request's schedule.
/// Any other of `schedules` comes after that one, and must have its collective and root.
Comparison compare(const Topology& topology, const RunRequest& request,
                   std::span<const std::shared_ptr<const StoredSchedule>> schedules = {});

/// Of several that tie, the first.
const Result& fastest_of(const std::vector<Result>& results);

}  // namespace collsim
