#include "sim/schedule/collective.h"

namespace collsim {

using enum Collective;

bool has_root(Collective collective) {
  return collective == broadcast || collective == reduce || collective == gather || collective == scatter;
}

bool has_sums(Collective collective) {
  return collective == all_reduce || collective == reduce_scatter || collective == reduce;
}

bool has_blocks(Collective collective) {
  return collective == all_gather || collective == reduce_scatter || collective == all_to_all || collective == gather ||
         collective == scatter;
}

double bus_factor(Collective collective, int rank_count) {
  const double others = (rank_count - 1.0) / rank_count;
  if (collective == all_reduce) return 2 * others;
  return has_blocks(collective) ? others : 1;
}

}  // namespace collsim
