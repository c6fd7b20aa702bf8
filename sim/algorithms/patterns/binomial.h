// The members that have data double in each of ⌈log2 p⌉ steps, and each sends to the farthest first.
#pragma once

#include "sim/schedule/pattern.h"

namespace collsim {

Pattern binomial_broadcast(int p);
Pattern binomial_scatter(int p);

/// A binomial scatter, then a ring all-gather (Barnett, van de Geijn and others, 1994).
Pattern scatter_all_gather_broadcast(int p);
Pattern reduce_scatter_gather_reduce(int p);

}  // namespace collsim
