// Proves that a schedule computes its collective, whatever the timing.
#pragma once

#include <optional>

#include "sim/schedule/collective.h"
#include "sim/schedule/schedule.h"
#include "sim/schedule/verifier/flaw.h"

namespace collsim {

/// Runs the program on symbols, and gives the first thing that goes wrong.
///
/// A transfer reads its slots when it is issued. It lands in the receiver's slots when the first lane that waits for
/// it does so, or at the end if none does, as if it had sat in the connection's buffer until then. A program that
/// was built from a listing is verified as that, which takes linear time.
std::optional<Flaw> verify(const Program& program, Collective collective);

/// Verifies each program, and that each channel has one distinct rank for each member. Chunks share no data, so one
/// stands for all.
std::optional<Flaw> verify(const Schedule& schedule, Collective collective);

}  // namespace collsim
