// What there is to choose from.
#pragma once

#include <span>
#include <string>

#include "sim/algorithms/registry.h"
#include "sim/report/format.h"
#include "sim/topology/load.h"

namespace collsim {

/// The scenarios with their parameters, the collectives with their algorithms, the workloads, and the constants.
std::string report_catalogue(std::span<const ScenarioInfo> scenarios, std::span<const Algorithm> algorithms,
                             Format format);

}  // namespace collsim
