// An algorithm as its author writes it: who sends which slots to whom, in what order. It names no dependency, rank,
// link or size.
#pragma once

#include <vector>

#include "sim/schedule/payload.h"

namespace collsim {

/// Who talks to whom in one send, seen from both ends. Knowing both lets a pattern be reversed, and tells a member how
/// many transfers to expect without asking everyone else.
struct Pairing {
  Peers to;    ///< Those that `self` sends to.
  Peers from;  ///< Those that send to `self`.
};

/// Each member sends to the one `distance` further round a ring.
Pairing shift(int members, const Expr& distance);
/// Members swap in pairs: `partner` must be its own inverse.
Pairing swap_with(const Expr& partner);
/// Each member sends to every other, starting with the next.
Pairing everyone_else(int members);
/// Each member sends to every member, starting with itself.
Pairing everyone(int members);
/// Member 0 sends to every other.
Pairing from_root(int members);
/// Keeps the pairs for which `condition` holds, where `self` is the sender and `peer` the receiver. Each member must
/// have at most one peer each way.
Pairing only_if(const Expr& condition, const Pairing& pairing);

/// One slot of the output buffer, sent to the same place.
Payload slot(const Expr& index);
/// `count` slots of the output buffer, sent to the same places; `index` uses `item`.
Payload slots(const Expr& count, const Expr& index);

struct Send {
  Pairing pairing;
  Payload payload;
  Action action = Action::copy;
  /// Switches make one flow of a member's copies to all its peers, or of all the terms of its sum. A member may be its
  /// own peer, if its data goes up to the switch like the others'.
  bool in_switches = false;
};

/// Sends that are issued together.
struct Step {
  std::vector<Send> sends;
  /// Normally a member sends what it held before the step. In a cascade it first takes in what this same step brings
  /// it, so data runs down a whole tree or chain in one step.
  bool cascades = false;
};

/// Steps that run `rounds` times over.
struct Repeat {
  int rounds = 1;
  std::vector<Step> steps;
};

/// A sequence that every member runs.
using Lane = std::vector<Repeat>;

/// The result is as if the lanes ran one after another. In fact they run at once, and each step waits only for the data
/// that it reads. A rooted collective's root is member 0.
struct Pattern {
  int members = 1;
  int slots = 1;  ///< In the input buffer, and in the output buffer.
  std::vector<Lane> lanes{Lane{}};

  /// These add to the last lane.
  Pattern& step(const Send& send) { return repeat(1, send); }
  Pattern& repeat(int rounds, const Send& send);
  Pattern& cascade(const Send& send);
};

}  // namespace collsim
