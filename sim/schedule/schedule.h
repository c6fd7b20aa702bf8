// Everything that takes time is a schedule: programs, placed on ranks, with sizes.
#pragma once

#include <memory>
#include <vector>

#include "sim/core/units.h"
#include "sim/schedule/channel.h"
#include "sim/schedule/program.h"

namespace collsim {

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

  Bytes slot_size() const { return size / chunks / static_cast<double>(program->slots); }
};

/// The parts run at once, and meet only on the links and reducers that they share.
struct Schedule {
  std::vector<Part> parts;

  /// Those that take part, in order. They may relay for each other.
  std::vector<Rank> ranks() const;
  bool works_in_switches() const;
  /// The same schedule on `factor` times the data, cut into `chunks`.
  Schedule scaled(double factor, int chunks) const;
};

}  // namespace collsim
