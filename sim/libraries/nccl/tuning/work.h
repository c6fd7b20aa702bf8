// How NCCL divides a collective among channels, chunks and slices.
#pragma once

#include "sim/core/units.h"
#include "sim/libraries/nccl/environment/environment.h"
#include "sim/libraries/nccl/search/profile.h"
#include "sim/libraries/nccl/tuning/call.h"

namespace collsim::nccl {

/// Of a connection's buffer. A sender may be this far ahead of its receiver.
inline constexpr int buffer_slots = 8;

/// Payload over bytes moved: LL and LL128 mix flags with the data.
constexpr double payload_share(Protocol protocol) {
  if (protocol == Protocol::simple) return 1;
  return protocol == Protocol::ll ? 1.0 / 2 : 15.0 / 16;
}

/// Sizes are of payload.
struct Work {
  int channels = 1;  ///< The first so many get work, in about equal parts.
  Bytes chunk;       ///< The most that one step moves. A ring's last loop shrinks its chunks to share what is left.
  int slices_per_chunk = 1;
  int slices_in_flight = buffer_slots;  ///< A short slice still takes its whole slots.

  /// The size of the slices in which a chunk of this size is sent. A small chunk is one slice.
  Bytes slice_of(Bytes actual_chunk) const;
};

/// `channels`, unless it is 0, takes the place of the count that NCCL would want, as a tuner plugin's does.
Work divide_work(const Profile& profile, const Environment& environment, const Call& call, Algorithm algorithm,
                 Protocol protocol, int channels = 0);

}  // namespace collsim::nccl
