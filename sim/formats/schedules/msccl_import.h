// Turns an MSCCL file into a schedule.
#pragma once

#include <optional>
#include <string>

#include "sim/schedule/stored.h"

namespace collsim::msccl {

/// Each thread block is a lane, and a step waits for its message and its `deps` alone.
StoredSchedule import_xml(const std::string& text, const std::string& path, std::optional<Collective> collective);

}  // namespace collsim::msccl
