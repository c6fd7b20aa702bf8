// Schedules in files: our own JSON, and MSCCL's XML.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "sim/schedule/stored.h"
#include "sim/topology/topology.h"

namespace collsim {

/// Reads either format, which it tells by content, and verifies it. A malformed file is an InputError. The topology
/// gives the NICs' names. `collective` is for a file that names none.
StoredSchedule parse_schedule(const std::string& text, const std::string& path, const Topology& topology,
                              std::optional<Collective> collective = {});
StoredSchedule load_schedule(const std::string& path, const Topology& topology,
                             std::optional<Collective> collective = {});

/// It reads back to the same time. Throws an InputError for a schedule that is too large.
std::string schedule_as_json(const StoredSchedule& stored, const Topology& topology);

/// `to`, or the rank that relays next on the way there: `Router::next_stop`.
using NextStop = std::function<Rank(Rank from, Rank to)>;

struct MscclFile {
  std::string text;
  int chunks = 1;  ///< Its `nchunksperloop`: a power of two, for each rank's block if the collective has blocks.
  /// The most by which rounding to whole chunks adds to what one rank sends another: 0.01 is 1%.
  double rounding_loss = 0;
  bool fits_rccl = false;  ///< Its limits are lower than those of Microsoft's runtime, which always hold.
};

/// Relays become steps of their own, and pipelining is left to the runtime. Throws an InputError that says why, if
/// MSCCL can't express the schedule.
MscclFile schedule_as_msccl(const StoredSchedule& stored, const NextStop& next_stop);

}  // namespace collsim
