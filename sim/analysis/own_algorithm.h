// An algorithm that a caller brings, to be run like one that is built in.
#pragma once

#include <functional>
#include <string>

#include "sim/algorithms/job.h"
#include "sim/schedule/stored.h"

namespace collsim {

struct OwnAlgorithm {
  std::string name;
  Collective collective = Collective::all_reduce;
  /// Gives a verified schedule, or its flaw, whose ranks are positions in the job's group. It may throw DoesNotApply.
  /// Several threads may call it at once.
  std::function<StoredSchedule(const Job&)> write;
};

}  // namespace collsim
