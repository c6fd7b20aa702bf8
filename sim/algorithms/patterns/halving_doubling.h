// Members swap with partners at distances 1, 2, 4, ...: log2 p steps a phase (Thakur, Rabenseifner and Gropp, 2005).
#pragma once

#include "sim/schedule/pattern.h"

namespace collsim {

/// Reduce-scatter by halving, nearest partner first, then all-gather by doubling. Any number of members.
Pattern rabenseifner_all_reduce(int p);

/// Partners swap and add their whole buffers. Any number of members.
Pattern recursive_doubling_all_reduce(int p);

/// Nearest partner first, and twice the data in each step. Any number of members.
Pattern recursive_doubling_all_gather(int p);

}  // namespace collsim
