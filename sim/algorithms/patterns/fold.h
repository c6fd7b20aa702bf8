// Lets a pattern that needs a power of two serve any number of members (Rabenseifner and Träff, 2004).
#pragma once

#include <functional>

#include "sim/schedule/compose.h"

namespace collsim {

/// The first members pair up, and the even one of each pair stands in for both, until a power of two remain.
struct FoldedPairs {
  explicit FoldedPairs(int p);

  /// The member at a position among those that remain.
  Expr member_at(const Expr& position) const { return position + smaller(position, surplus); }
  Teams remaining() const;
  /// From each stand-in to its partner.
  Pairing to_surplus() const;

  int members;
  int power;
  int surplus;
};

/// Each surplus member hands in its whole buffer, sits out, and gets the result back: two more steps.
Pattern folded_to_power_of_two(int p, const std::function<Pattern(int power_of_two)>& all_reduce);

}  // namespace collsim
