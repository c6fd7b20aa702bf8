// Training steps as a table, JSON or CSV.
#pragma once

#include <string>

#include "sim/analysis/plan/plan.h"
#include "sim/report/format.h"

namespace collsim {

std::string report_plan(const Topology& topology, const TrainingPlan& plan, Format format);

}  // namespace collsim
