// What an algorithm is asked for, and what it answers with.
#pragma once

#include <functional>
#include <span>

#include "sim/routing/network.h"
#include "sim/schedule/pattern.h"
#include "sim/schedule/schedule.h"

namespace collsim {

struct Job {
  const Network& network;
  std::span<const Rank> group;
  int channels = 1;

  int size() const { return static_cast<int>(group.size()); }
};

/// Gives the schedule for each size. The costly search for rings and trees is done by then, once for all sizes.
using Plan = std::function<Schedule(Bytes size)>;

/// Runs a copy of the pattern on each channel, with an equal share of the data.
Plan on_channels(const Pattern& pattern, std::vector<Channel> channels);

/// Cuts the data into the number of chunks that suits each size. A chunk passes through `stages` transfers in turn.
Plan in_chunks(const Job& job, Plan plan, int stages);

/// Runs the pattern with the ranks in the job's order, once for each of its channels.
Plan in_order(const Job& job, const Pattern& pattern);

}  // namespace collsim
