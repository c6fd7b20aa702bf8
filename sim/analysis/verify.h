// Is this schedule right, and for these ranks?
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <vector>

#include "sim/analysis/request.h"
#include "sim/topology/topology.h"

namespace collsim {

/// A sender and a receiver that have no path here, and so talk through other ranks.
struct RelayedPair {
  Rank from = 0;
  Rank to = 0;
  int line = 0;  ///< The first with such a send; 0 if that is not known.
};

struct Verdict {
  std::optional<FileFlaw> flaw;
  /// If there is none:
  std::int64_t transfers = 0;  ///< Between two ranks, for one chunk.
  std::vector<RelayedPair> relayed;
};

/// Of `request.schedule`. Its steps were verified when it was read; this adds what depends on the machine.
Verdict verify(const Topology& topology, const RunRequest& request);

/// What is wrong with running the schedule on a group of this size.
std::optional<FileFlaw> flaw_for(const StoredSchedule& stored, std::size_t group_size);

/// A schedule that was to be timed is wrong. That is an answer of no, where an InputError is a refusal to answer.
class WrongSchedule : public std::runtime_error {
 public:
  WrongSchedule(const StoredSchedule& stored, const FileFlaw& flaw) : runtime_error{describe(flaw, stored.path)} {}
};

}  // namespace collsim
