// What it takes to try failures, counted in transfers, and how much is too much.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "sim/analysis/faults/baseline.h"

namespace collsim {

/// Of finding one failure's footprints.
std::int64_t tracing_work(const Baseline& baseline);
/// Of simulating so many failures.
std::int64_t simulation_work(const Baseline& baseline, std::size_t failures);

/// Each throws an InputError if the work would be too much. The first also does if there is none.
void require_manageable(std::span<const Failure> failures, const Topology& topology);
void require_few_traces(const Baseline& baseline, std::size_t failures);
void require_few_simulations(const Baseline& baseline, std::size_t failures);

}  // namespace collsim
