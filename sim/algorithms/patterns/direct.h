// Every member sends to every other at once: one step a phase.
#pragma once

#include "sim/schedule/pattern.h"

namespace collsim {

Pattern direct_all_gather(int p);
Pattern direct_reduce_scatter(int p);
Pattern direct_all_reduce(int p);
Pattern direct_all_to_all(int p);

}  // namespace collsim
