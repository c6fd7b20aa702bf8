// Which ranks run a copy of an algorithm, in what order, and through which NICs.
#pragma once

#include <optional>
#include <vector>

#include "sim/core/ids.h"

namespace collsim {

/// The NICs that a member is pinned to on one channel. Where there is none, routing chooses.
struct NicPins {
  std::optional<DeviceId> out;
  std::optional<DeviceId> in;
};

/// Algorithms are written for members 0, 1, 2, ...; a channel says which rank each member is.
struct Channel {
  std::vector<Rank> ranks;
  std::vector<NicPins> nics;  ///< One for each member, or empty.
};

}  // namespace collsim
