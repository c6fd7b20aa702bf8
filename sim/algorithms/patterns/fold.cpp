#include "sim/algorithms/patterns/fold.h"

#include <bit>

#include "sim/schedule/compose.h"

namespace collsim {

using namespace symbols;

Pattern folded_to_power_of_two(int p, const std::function<Pattern(int power_of_two)>& all_reduce) {
  const auto power = static_cast<int>(std::bit_floor(static_cast<unsigned>(p)));
  Pattern core = all_reduce(power);
  const int surplus = p - power;
  if (surplus == 0) return core;

  // The first members pair up, and the even one of each pair stands in for both.
  const Expr paired = self < 2 * surplus;
  const Expr stands_in = paired * equal(self % 2, 0);
  const Pattern hand_back =
      Pattern{.members = p, .slots = core.slots}.step({only_if(stands_in, shift(p, 1)), slots(core.slots, item)});
  const Teams remaining{.members = p,
                        .position = choose(paired, self / 2, self - surplus),
                        .teammate = [=](const Expr& other) { return other + smaller(other, surplus); },
                        .takes_part = choose(paired, stands_in, 1)};
  return then(then(reversed(hand_back, Action::reduce), within(remaining, whole_buffer(core.slots, core.slots), core)),
              hand_back);
}

}  // namespace collsim
