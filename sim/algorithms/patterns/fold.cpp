#include "sim/algorithms/patterns/fold.h"

#include <bit>

namespace collsim {

using namespace symbols;

FoldedPairs::FoldedPairs(int p)
    : members{p}, power{static_cast<int>(std::bit_floor(static_cast<unsigned>(p)))}, surplus{p - power} {}

Teams FoldedPairs::remaining() const {
  const Expr paired = self / 2 < surplus;
  return {.members = members,
          .position = choose(paired, self / 2, self - surplus),
          .teammate = [*this](const Expr& position) { return member_at(position); },
          .takes_part = choose(paired, equal(self % 2, 0), 1)};
}

Pairing FoldedPairs::to_surplus() const {
  return only_if((self / 2 < surplus) * equal(self % 2, 0), shift(members, 1));
}

Pattern folded_to_power_of_two(int p, const std::function<Pattern(int power_of_two)>& all_reduce) {
  const FoldedPairs fold{p};
  Pattern core = all_reduce(fold.power);
  if (fold.surplus == 0) return core;

  const Pattern hand_back =
      Pattern{.members = p, .slots = core.slots}.step({fold.to_surplus(), slots(core.slots, item)});
  const Pattern middle = within(fold.remaining(), whole_buffer(core.slots, core.slots), core);
  return then(then(reversed(hand_back, Action::reduce), middle), hand_back);
}

}  // namespace collsim
