#include "sim/cost/jitter.h"

#include <cmath>

namespace collsim {

const Leg* JitteryPricer::leg(const Journey& journey, Waypoint from) {
  const Leg* steady = steady_.leg(journey, from);
  if (steady == nullptr || jitter_.is_none()) return steady;
  leg_ = *steady;
  if (leg_.holds_lane) leg_.latency += jitter_.delay * draw();
  const double stretch = 1 + jitter_.slowdown * draw();
  for (Use& use : leg_.uses) use.weight *= stretch;
  return &leg_;
}

double JitteryPricer::draw() { return -std::log1p(-random_.fraction()); }

}  // namespace collsim
