// HCCL's algorithms, as its user guide describes them: a mesh inside each node, and a choice along the rails.
#pragma once

#include "sim/algorithms/planning/layout.h"
#include "sim/libraries/hccl/settings.h"
#include "sim/schedule/pattern.h"
#include "sim/schedule/size_matrix.h"

namespace collsim::hccl {

/// The algorithm must be among the candidates. `sizes`, by member, is for an uneven all-to-all, and may be null.
Pattern pattern_of(Collective collective, Algorithm algorithm, const Layout& layout, const SizeMatrix* sizes);

}  // namespace collsim::hccl
