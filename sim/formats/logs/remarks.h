// What the lines around the rows say: the banner, the list of devices, debug lines, and a pasted command line.
#pragma once

#include <optional>
#include <string_view>

#include "sim/formats/logs/logged_run.h"
#include "sim/formats/logs/rows.h"

namespace collsim::logs {

/// The collective of a program such as `./build/all_reduce_perf` or `alltoall_test`, if one is named.
std::optional<Collective> collective_of_program(Words words);

/// A line that the benchmark, or the user's shell, printed.
void read_remark(Words words, LoggedRun& run);
/// What follows `NCCL INFO`.
void read_debug_text(std::string_view text, LoggedRun& run);

}  // namespace collsim::logs
