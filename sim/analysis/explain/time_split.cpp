#include "sim/analysis/explain/time_split.h"

namespace collsim {

Formula formula_of(const TimeSplit& split, Bytes size, Bandwidth link_rate) {
  Formula formula{.steps = split.steps, .size = size};
  if (split.steps == 0) return formula;
  const auto steps = static_cast<double>(split.steps);
  if (size == Bytes{}) {
    formula.alpha = split.total() / steps;  // A barrier's signals are all that its steps carry.
    return formula;
  }
  formula.alpha = split.alpha / steps;
  formula.gamma = split.gamma / size.value();
  if (const Duration on_wires = split.beta + split.waiting; on_wires > Duration{} && link_rate > Bandwidth{}) {
    formula.beta = 1_B / link_rate;
    formula.parallelism = size / link_rate / on_wires;
  }
  return formula;
}

}  // namespace collsim
