// Turns a pattern into a program, by working out what each step must wait for.
#pragma once

#include "sim/schedule/pattern.h"
#include "sim/schedule/program.h"

namespace collsim {

/// A step waits for every earlier send that can write a slot that it reads. That is judged from the buffers and the
/// bounds of the slot expressions, so the work does not grow with the number of members.
Program build(const Pattern& pattern);

}  // namespace collsim
