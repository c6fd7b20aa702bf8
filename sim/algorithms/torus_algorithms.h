// All-reduces that follow the dimensions of a torus.
#pragma once

#include "sim/algorithms/job.h"

namespace collsim {

Plan torus_all_reduce(const Job& job);

/// Where a dimension is no power of two, or there is no torus, the ranks are taken as one ring.
Plan swing_all_reduce(const Job& job);

}  // namespace collsim
