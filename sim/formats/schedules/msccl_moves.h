// The first stage of writing MSCCL: what moves where, in whole chunks of the runtime's buffers.
#pragma once

#include <vector>

#include "sim/formats/schedules/listed_parts.h"
#include "sim/formats/schedules/msccl.h"

namespace collsim::msccl {

/// A transfer between two ranks, which may still need a relay; or a local one.
struct Move {
  int step = 0;
  int part = 0;
  int lane = 0;
  int from = 0;
  int to = 0;
  Action action = Action::copy;
  Buffer source = Buffer::output;
  Buffer target = Buffer::output;
  std::vector<SlotRun> runs;
};

struct Moves {
  std::vector<Move> moves;  ///< In the order of their steps.
  int chunks = 1;
  double rounding_loss = 0;
  bool in_place = true;
  std::vector<int> scratch_chunks;  ///< For each rank.
};

/// An all-to-all works out of place, and the rest in place. Throws an InputError if the shares can't be rounded.
Moves moves_of(const std::vector<ListedPart>& parts, Collective collective);

}  // namespace collsim::msccl
