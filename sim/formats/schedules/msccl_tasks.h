// The second stage of writing MSCCL: each rank's steps and their dependencies, not yet in thread blocks.
#pragma once

#include <functional>
#include <vector>

#include "sim/formats/schedules/msccl_moves.h"

namespace collsim::msccl {

struct Task {
  int rank = 0;
  int peer = none;
  Step step;
  int message = 0;         ///< The two ends agree on these. Its number among all that the sender sends the receiver.
  int stream = 0;          ///< The number of its part and lane, among those that the two have.
  std::vector<int> after;  ///< Earlier tasks of the same rank.
};

/// A receive comes after its send, and in the same order. Relays add to the moves' scratch chunks.
std::vector<Task> tasks_of(Moves& moves, const std::function<int(int from, int to)>& next_stop);

}  // namespace collsim::msccl
