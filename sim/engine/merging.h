// Times a schedule by its roles, where that can be shown to make little difference.
#pragma once

#include <cstdint>
#include <optional>

#include "sim/engine/model.h"

namespace collsim {

/// `rival` is how many transfers would have to be simulated otherwise.
std::optional<Outcome> by_merging(const EngineTask& task, std::int64_t rival, const Preparations::Scratch& scratch);

}  // namespace collsim
