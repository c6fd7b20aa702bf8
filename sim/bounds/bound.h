// A time that no algorithm can beat, and why.
#pragma once

#include <cstdint>
#include <string>

#include "sim/core/units.h"

namespace collsim {

enum class BoundKind : std::uint8_t {
  latency,    ///< News must travel between two ranks.
  cut,        ///< So many bytes must enter or leave one set of devices.
  partition,  ///< So many bytes must pass between several sets, in all.
  volume,     ///< So many bytes must each cross so many links.
};

struct Bound {
  Duration time;
  BoundKind kind = BoundKind::latency;
  std::string reason;  ///< One clause, such as "the 6 links into rank 0 must carry 7/8 of the buffer".
};

}  // namespace collsim
