// The record that a page draws a job's timeline from. page/src/data.ts describes it.
#pragma once

#include "sim/analysis/plan/job_recording.h"
#include "sim/report/records.h"

namespace collsim {

/// Of a large job it holds the first tracks and the critical path, from the start, as far as there is room.
Json timeline_record(const JobRecording& job);

}  // namespace collsim
