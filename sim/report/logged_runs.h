// What the reports of `check` and `calibrate` have in common. Only this layer's sources include this.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/analysis/check/checked_run.h"
#include "sim/report/records.h"

namespace collsim {

/// "all-reduce on 16 ranks in 2 nodes".
std::string job_text(const checking::Trial& trial);
/// "run.log:12".
std::string place_text(const checking::Trial& trial);

/// A result, with the measured time at that place of the run and where it came from.
Json measured_record(const checking::Trial& trial, std::size_t place, const Result& result);

/// What was assumed, and what is wrong besides the speed; each once.
std::vector<std::string> notes_of(std::span<const checking::CheckedRun> runs);

}  // namespace collsim
