// Patterns made from other patterns, so that each idea is written once.
#pragma once

#include <functional>

#include "sim/schedule/pattern.h"

namespace collsim {

/// `second` goes on in the lane where `first` ends.
Pattern then(Pattern first, const Pattern& second);

/// `second` runs in lanes of its own, so that it works on one chunk while `first` works on the next.
Pattern pipelined(Pattern first, const Pattern& second);

/// Runs a pattern backwards, with every transfer turned round. With `reduce`, an all-gather becomes a reduce-scatter
/// and a broadcast a reduce; with `copy`, a scatter becomes a gather.
Pattern reversed(Pattern pattern, Action action);

/// `then` or `pipelined`.
using Join = Pattern (*)(Pattern first, const Pattern& second);

/// Makes an all-reduce of an all-gather or a broadcast: the sums come in along its ways, and the results go out again.
Pattern there_and_back(const Pattern& spreading, Join join = then);

/// Divides members into teams, each of which can run a smaller pattern by itself.
struct Teams {
  int members = 1;                                     ///< In all.
  Expr position;                                       ///< Of `self` in its team.
  std::function<Expr(const Expr& position)> teammate;  ///< The member at a position of `self`'s team.
  Expr takes_part = 1;                                 ///< Whether `self` is in a team.
};

/// Teams of `size` members that lie `stride` apart: a node with stride 1, a rail, or one dimension of a torus.
Teams strided_teams(int members, int size, int stride);

/// Says which slots of the whole buffer a team's pattern works on.
struct SlotMap {
  int slots = 1;  ///< In all.
  int width = 1;  ///< How many of them make one slot of the team's pattern.
  /// The `part`th of those that make the team's `slot`. It may use `self`, but must be the same for a whole team.
  std::function<Expr(const Expr& slot, const Expr& part)> outer;
};

/// The team's pattern works on the whole buffer: each of its `inner_slots` is a run of equally many of the `slots`.
SlotMap whole_buffer(int slots, int inner_slots);

/// Pairs the members of every team as `pairing` pairs the positions.
Pairing within(const Teams& teams, const Pairing& pairing);

/// Every team runs `pattern` at once.
Pattern within(const Teams& teams, const SlotMap& slot_map, Pattern pattern);

}  // namespace collsim
