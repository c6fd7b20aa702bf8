// Lets an all-reduce that needs a power of two serve any number of members (Rabenseifner and Träff, 2004).
#pragma once

#include <functional>

#include "sim/schedule/pattern.h"

namespace collsim {

/// Each surplus member hands its whole buffer to a neighbour, sits out, and gets the result back: two more steps.
Pattern folded_to_power_of_two(int p, const std::function<Pattern(int power_of_two)>& all_reduce);

}  // namespace collsim
