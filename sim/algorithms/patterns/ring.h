// Rings (Patarasuk and Yuan, 2009): p - 1 rounds a phase, each moving 1/p of the buffer to the next member.
#pragma once

#include "sim/schedule/pattern.h"

namespace collsim {

Pattern ring_all_gather(int p);
Pattern ring_reduce_scatter(int p);
Pattern ring_all_reduce(int p);

}  // namespace collsim
