// Writing a schedule in the format that the user means.
#pragma once

#include <cstdint>
#include <string>

#include "sim/analysis/request.h"
#include "sim/routing/network.h"

namespace collsim {

enum class ScheduleFormat : std::uint8_t { json, xml };

/// By the file's extension: `.xml` is MSCCL's, and anything else is ours.
ScheduleFormat schedule_format_of(const std::string& path);

/// The file's ranks are positions in the request's group. For MSCCL, it tells the user what rounding has cost.
std::string schedule_text(StoredSchedule stored, ScheduleFormat format, const Network& network,
                          const RunRequest& request);

}  // namespace collsim
