// How busy a forest keeps the resources, and how much worse more load would make that.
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

}  // namespace collsim::synthesis
