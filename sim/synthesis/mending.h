// Evens out what rounding has left uneven, a slot and a branch at a time.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/synthesis/tree.h"

namespace collsim::synthesis {

/// What each resource needs for one byte of the buffer.
class Strain {
 public:
  explicit Strain(int resources) : busy_(resources) {}

  Duration busiest() const;
  /// Gives the busiest resource, and measures strain against it from now on.
  std::int32_t focus();
  void add(std::span<const Load> loads, double share);
  /// By how much adding these would raise a sum that is ruled by the busiest resources.
  double of_adding(std::span<const Load> loads, double share) const;

 private:
  std::vector<Duration> busy_;
  Duration scale_;
};

Strain strain_of(const Hops& branches, Collective collective, const Forest& forest);

/// Takes single slots off the busiest resource, by hanging one member on another parent for just that slot. The forest
/// gets no higher.
Forest mended(const Hops& branches, Collective collective, Forest forest);

}  // namespace collsim::synthesis
