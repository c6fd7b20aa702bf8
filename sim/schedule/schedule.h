// Everything that takes time is a schedule: programs, placed on ranks, with sizes.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "sim/core/units.h"
#include "sim/schedule/channel.h"
#include "sim/schedule/program.h"

namespace collsim {

class Carrier;

/// One copy of a program, working on data of its own.
struct Part {
  std::shared_ptr<const Program> program;
  Channel channel;
  Bytes size;  ///< Of one member's buffer.
  /// Every lane runs this many times, each time on the next equal chunk of the data. That makes a pipeline.
  int chunks = 1;
  /// A lane may run a send at most this many turns ahead of its deliveries, as a connection's buffer allows. 0 is no
  /// limit.
  int window = 0;
  std::shared_ptr<const Carrier> carrier;  ///< A library's way to move the bytes. With none, they cost α, β and γ.

  Bytes slot_size() const { return size / chunks / static_cast<double>(program->slots); }
};

/// What it costs to call a library, over and over as benchmarks do.
struct CallCost {
  Duration start;  ///< Passes before the first step.
  Duration floor;  ///< The host needs this for each call, while the devices work on the one before.
  /// If some ranks start the next call before others have ended this one, so many are run in a row for their mean.
  int overlapping = 1;

  /// Of one call, given the time that the steps of all the overlapping ones take.
  Duration time_of_one(Duration steps) const { return std::max(floor, start + steps / overlapping); }
};

/// The parts run at once, and meet only on the links and reducers that they share.
struct Schedule {
  std::vector<Part> parts;
  CallCost call;
  /// It was made before links were lost, so a library's transfer whose own way is cut goes through other ranks.
  bool relays_where_cut = false;

  /// Those that take part, in order.
  std::vector<Rank> ranks() const;
  /// The same, in the groups that may relay for each other. Parts that share a rank are of one group.
  std::vector<std::vector<Rank>> groups() const;
  bool works_in_switches() const;
  /// Whether every round of a step makes the same transfers.
  bool is_steady() const;
  /// The same schedule on `factor` times the data, cut into `chunks`.
  Schedule scaled(double factor, int chunks) const;
};

}  // namespace collsim
