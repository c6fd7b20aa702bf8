// One training step as a flat record. Only this layer's sources include this.
#pragma once

#include "sim/analysis/plan/plan.h"
#include "sim/report/records.h"

namespace collsim {

/// The layout is under the keys of a workload file.
Json record_of(const StepResult& result);

}  // namespace collsim
