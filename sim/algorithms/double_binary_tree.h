// Two binary trees, each on half the data. The leaves of one are the inner members of the other, so that every member
// sends as much as it receives (Sanders, Speck and Träff, 2009).
#pragma once

#include "sim/algorithms/job.h"

namespace collsim {

Plan double_binary_tree_all_reduce(const Job& job);

}  // namespace collsim
