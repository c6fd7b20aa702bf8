// Finds the failures that may borrow the times of one like them.
#pragma once

#include "sim/analysis/faults/inquiry.h"

namespace collsim {

/// What happens at a given time or by chance leaves no mark that would tell failures apart.
bool allows_sharing(const Topology& topology, const SimulationOptions& options);

/// For each failure: itself, or the one whose times it takes, which borrows none. It simulates some to find out.
FailureIndexes find_lenders(Inquiry& inquiry);

}  // namespace collsim
