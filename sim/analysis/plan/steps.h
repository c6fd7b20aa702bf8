// Times the steps of jobs whose layouts and ranks are settled.
#pragma once

#include <span>
#include <vector>

#include "sim/analysis/plan/call_timer.h"
#include "sim/analysis/plan/job_recording.h"
#include "sim/analysis/plan/late_starts.h"
#include "sim/analysis/plan/step_result.h"

namespace collsim {

/// The layout must have no misfit, and a GPU for each of `ranks`. Names and tokens are left to the caller.
StepResult time_step(const Training& training, std::span<const Rank> ranks, CallTimer& timer,
                     const Lateness& lateness = {});

/// Where `time_step` goes on from steps of fewer micro-batches, it records the longer of those.
JobRecording record_step(const Training& training, std::span<const Rank> ranks, CallTimer& timer,
                         const Lateness& lateness);

/// Throws an InputError if these jobs are too much to run at once. Then so are they with any more.
void require_few_passes_together(std::span<const StepResult> jobs);

/// Runs the jobs at once, each on its ranks, and turns the results that they had alone into those that they have then.
/// A late rank is late for every step. The jobs must have passed `require_few_passes_together`.
void time_together(std::span<StepResult> jobs, std::span<const std::vector<Rank>> ranks, CallTimer& timer,
                   const Lateness& lateness, JobRecording* recording = nullptr);

}  // namespace collsim
