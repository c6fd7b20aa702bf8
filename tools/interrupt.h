// Ctrl-C.
#pragma once

#include "sim/core/progress.h"

namespace collsim {

/// That of whatever this process is computing.
Progress& program_progress();

/// From now on, Ctrl-C stops `program_progress`. A second one, or a second with no answer, ends the process.
void stop_on_interrupt();

/// Says so, and dies of SIGINT, so that a shell's loop or script stops too. It is safe in a signal handler.
[[noreturn]] void end_as_interrupted();

}  // namespace collsim
