// Which slots cross which hop in which step.
#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

#include "sim/schedule/payload.h"
#include "sim/synthesis/tree.h"

namespace collsim::synthesis {

/// Moves that are handled alike can share a transfer.
struct Handling {
  Buffer source = Buffer::output;
  Buffer target = Buffer::output;
  Action action = Action::copy;

  bool operator==(const Handling&) const = default;
  bool operator<(const Handling& other) const {
    return std::tie(source, target, action) < std::tie(other.source, other.target, other.action);
  }
};

/// A run of slots. It reads only what earlier steps have written, and two runs are the same or share no slot.
struct Move {
  Handling handling;
  HopId hop = no_hop;
  std::int32_t step = 0;
  std::int32_t source = 0;  ///< The first slot.
  std::int32_t target = 0;
  std::int32_t slots = 1;
};

struct Timetable {
  std::vector<Move> moves;
  int slots = 1;  ///< Of the whole buffer.
  int steps = 0;
};

/// Sums run up the trees, and copies down them. In an all-to-all, each member's slots take the way to it.
Timetable timetable_of(const Hops& hops, Collective collective, const Forest& forest);

/// An all-reduce that takes no longer than news does: each member's whole input spreads down a tree of its own, and
/// every member adds them all up. `forest` has one tree for each member.
Timetable flood(const Hops& hops, const Forest& forest);

}  // namespace collsim::synthesis
