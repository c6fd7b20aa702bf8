// What there is to choose from.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "sim/algorithms/registry.h"
#include "sim/core/names.h"
#include "sim/report/format.h"
#include "sim/topology/load.h"

namespace collsim {

enum class Section : std::uint8_t { scenarios, collectives, algorithms, workloads, constants, gpu_figures };

inline constexpr auto section_names = std::to_array<Named<Section>>({
    {"scenarios", Section::scenarios},
    {"collectives", Section::collectives},
    {"algorithms", Section::algorithms},
    {"workloads", Section::workloads},
    {"constants", Section::constants},
    {"gpu-figures", Section::gpu_figures},
});

/// The scenarios with their parameters, the collectives with their algorithms, the workloads, and the constants.
std::string report_catalogue(std::span<const ScenarioInfo> scenarios, std::span<const Algorithm> algorithms,
                             Format format, std::optional<Section> only = {});

}  // namespace collsim
