// How a library moves bytes: what it adds to the links' own costs, and which way it sends them.
#pragma once

#include <optional>
#include <vector>

#include <boost/container/static_vector.hpp>

#include "sim/core/ids.h"
#include "sim/core/units.h"
#include "sim/routing/router.h"
#include "sim/schedule/schedule.h"

namespace collsim {

/// A transfer, or the piece of one between two relays. For a local copy, a multicast or a sum in the switches, sender
/// and receiver are the same.
struct Crossing {
  const Part& part;
  const Program::Send& send;
  int sender = 0;  ///< Members of the part.
  int receiver = 0;
  Rank from = 0;  ///< Their ranks, or relays between them.
  Rank to = 0;
};

/// Something of a member's own that moves bytes, such as a thread block or a TCP stream.
struct Worker {
  int member = 0;
  int number = 0;  ///< Below `Carrier::workers()`.
  Bandwidth rate;  ///< For this stage's bytes, if it does nothing else.
};

/// Something that all parts share, one for each device: a CPU's memory, or a chip's copy engine.
struct DeviceLimit {
  DeviceId device = 0;
  Bandwidth rate;
};

/// Waits out its latency and its links', and then drains through all that it names at once. One that names nothing is
/// a plain delay. The first stage of a transfer holds the sender's lane; each starts when the one before has ended.
struct Stage {
  Duration latency;
  /// It takes the route between the two ranks, by the channel's NICs; in the switches, the tree.
  bool is_routed = false;
  boost::container::static_vector<Segment, 3> segments;  ///< Or it takes these, one after another.
  int connections = 1;                                   ///< It is split evenly among these, which `ecmp` hashes apart.
  bool keeps_to_one_path = false;                        ///< Switches may not route it adaptively or spray it.
  double wire_bytes = 1;                                 ///< On its links, for each byte of payload.
  std::optional<Worker> worker;
  std::optional<DeviceLimit> limit;
};

/// A part that has a carrier pays its costs in place of α and γ. Threads may share one.
class Carrier {
 public:
  static constexpr int most_stages = 8;

  virtual ~Carrier() = default;

  /// How many each member has.
  virtual int workers() const = 0;
  /// The share of a link's rate that is left after packet headers and flow control.
  virtual double efficiency(LinkKind kind, bool in_switches) const = 0;
  /// Whether two ranks that have no route talk through other ranks. If not, the stages must name a way.
  virtual bool relays(Rank /*from*/, Rank /*to*/) const { return true; }
  /// Appends to `stages`. With none, a local copy is free.
  virtual void add_stages(const Crossing& crossing, std::vector<Stage>& stages) const = 0;
};

}  // namespace collsim
