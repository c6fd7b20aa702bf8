// Peers can reach only a rank's staging buffer, so on-chip copies come before and after the transfers.
#pragma once

#include "sim/core/units.h"
#include "sim/schedule/collective.h"
#include "sim/schedule/program.h"

namespace collsim::hccl {

/// As shares of the collective's size.
struct Staging {
  double copied_in = 1;
  double copied_out = 1;
  double held = 1;  ///< In the buffer. What does not fit goes in further rounds.

  /// What a send from a member to itself copies, as a share of its size.
  double share_of(const Program::Send& send) const;
  int rounds(Bytes size, Bytes buffer) const;
};

/// Where a mesh's transfers can read or write the user's own memory at their near end, which spares most copies.
Staging staging_in_a_mesh(Collective collective, int node_size);
/// Where all of the input and all of the output are copied.
Staging staging_of_everything(Collective collective, int ranks);

/// Adds a first step that copies in, and a last that waits for all that arrives and then copies out. Each has the size
/// of a member's whole buffer, which is `buffer_slots`.
Program staged(Program program, Collective collective, std::int64_t buffer_slots);

}  // namespace collsim::hccl
