// The worst cut of all, by maximum flows.
#pragma once

#include "sim/bounds/ceiling.h"

namespace collsim::bounding {

/// For any spread but pairwise. It stops early if its budget runs out.
void find_worst_cut(Ceiling& ceiling);

}  // namespace collsim::bounding
