// The files of workloads/, which the build embeds in the program.
#pragma once

#include <span>

#include "sim/topology/scenario_files.h"

namespace collsim {

/// In order of name.
std::span<const ScenarioFile> workload_files();

}  // namespace collsim
