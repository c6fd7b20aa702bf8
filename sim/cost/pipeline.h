// How finely to cut data that flows through several stages.
#pragma once

#include "sim/core/units.h"

namespace collsim {

struct Pipeline {
  int stages = 1;      ///< That a chunk passes through, one after another.
  Duration latency;    ///< That a chunk pays at each stage, whatever its size.
  Duration busy_time;  ///< For all the data to pass one stage.
};

/// The chunk count K that minimises (K + stages - 1)(latency + busy_time / K).
int best_chunk_count(const Pipeline& pipeline);

}  // namespace collsim
