// What the engine did in one run, transfer by transfer.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/cost/pricer.h"
#include "sim/routing/arc_graph.h"
#include "sim/schedule/collective.h"
#include "sim/schedule/schedule.h"

namespace collsim {

/// Times count from the call, so a library's launch comes before the first transfer. What was still under way when the
/// recording stopped ends at infinity.
struct Recording {
  struct Transfer {
    Journey journey;
    std::int32_t turn = 0;
    Rank from = 0;  ///< In the switches, both ends are the root.
    Rank to = 0;
    Bytes size;
    Duration start;
    Duration end;  ///< When its data is ready at the receiver.
    bool adds = false;
    bool in_switches = false;
    bool is_background = false;
    bool is_critical = false;  ///< It is in the chain of causes that led to the end.

    bool has_arrived() const { return end < Duration::infinite(); }
  };

  struct Leg {
    std::int32_t transfer = 0;
    IndexRange arcs;  ///< None for work inside a rank.
    Duration start;
    Duration starts_draining;
    Duration end;
    std::optional<std::int32_t> cause;  ///< The leg that it was the last to wait for.
  };

  std::string algorithm;
  std::optional<Collective> collective;  ///< None for plain traffic.
  Bytes size;
  Schedule schedule;  ///< As it ran, with its sizes and chunks, and without other jobs.

  std::vector<Transfer> transfers;  ///< In the order of their launch, as are the legs.
  std::vector<Leg> legs;
  std::vector<ArcId> arcs;
  std::vector<Bytes> carried;  ///< For each arc of the network, by the legs that have ended.
  Duration end;
  bool is_whole = false;  ///< Otherwise the run went on past `end`.
};

}  // namespace collsim
