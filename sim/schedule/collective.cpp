#include "sim/schedule/collective.h"

namespace collsim {

double bus_factor(Collective collective, int rank_count) {
  const double others = (rank_count - 1.0) / rank_count;
  return collective == Collective::all_reduce ? 2 * others : others;
}

}  // namespace collsim
