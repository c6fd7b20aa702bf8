#include "sim/synthesis/strain.h"

#include <algorithm>

namespace collsim::synthesis {

Duration Strain::busiest() const { return std::ranges::max(busy_); }

std::int32_t Strain::focus() {
  const auto worst = std::ranges::max_element(busy_);
  scale_ = *worst;
  return static_cast<std::int32_t>(worst - busy_.begin());
}

void Strain::add(std::span<const Load> loads, double share) {
  for (const Load& load : loads) busy_[load.resource] += load.per_byte * share;
}

double Strain::of_adding(std::span<const Load> loads, double share) const {
  const auto to_the_64th = [&](Duration busy) {
    double power = busy / scale_;
    for (int squarings = 0; squarings < 6; ++squarings) power *= power;
    return power;
  };
  double sum = 0;
  for (const Load& load : loads)
    sum += to_the_64th(busy_[load.resource] + load.per_byte * share) - to_the_64th(busy_[load.resource]);
  return sum;
}

Strain strain_of(const Hops& branches, Collective collective, const Forest& forest) {
  Strain strain{branches.resources()};
  for (const Piece& piece : forest.pieces)
    strain.add(loads_of(branches, collective, piece.tree), static_cast<double>(piece.slots) / forest.slots);
  return strain;
}

}  // namespace collsim::synthesis
