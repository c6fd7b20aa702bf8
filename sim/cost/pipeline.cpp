#include "sim/cost/pipeline.h"

#include <algorithm>
#include <cmath>

namespace collsim {

int best_chunk_count(const Pipeline& pipeline) {
  const double filling = pipeline.stages - 1;
  if (filling <= 0 || pipeline.busy_time == Duration{}) return 1;
  // With little or no latency the optimum has no end. Stop where filling the pipeline costs 1% of the time.
  const double most = 100 * filling;
  const double best = std::sqrt(filling * (pipeline.busy_time / pipeline.latency));
  return static_cast<int>(std::clamp(std::round(best), 1.0, most));
}

}  // namespace collsim
