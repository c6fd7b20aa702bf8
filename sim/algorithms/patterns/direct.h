// Every member sends to every other at once: one step a phase.
#pragma once

#include "sim/schedule/pattern.h"

namespace collsim {

Pattern direct_all_gather(int p);
Pattern direct_reduce_scatter(int p);
Pattern direct_all_reduce(int p);
Pattern direct_scatter(int p);
/// Scatter, then all-gather: on a full mesh it uses every link.
Pattern mesh_broadcast(int p);
Pattern mesh_reduce(int p);

/// Every member sends its whole buffer to every other, in one step.
Pattern one_shot_all_reduce(int p);

/// Each member sends its buffer to the next.
Pattern send_to_next(int p);

/// Each block is multicast by the switches, and comes back to its owner too, as with NVLink SHARP.
Pattern multicast_all_gather(int p);

}  // namespace collsim
