// From what a file holds to a plan.
#pragma once

#include <string>

#include "sim/algorithms/job.h"
#include "sim/analysis/request.h"

namespace collsim {

/// What results call the schedule: its file's name, which is unlike that of any algorithm.
std::string result_name(const StoredSchedule& stored);

/// Puts the file's ranks on the job's group, which must have as many, once for each of the job's channels.
Plan plan_of(const StoredSchedule& stored, const Job& job);

}  // namespace collsim
