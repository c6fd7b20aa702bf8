// The best step from one set of constants, if the errors went on changing as they do there.
#pragma once

#include <span>
#include <vector>

namespace collsim {

/// One measured point's log(predicted / measured), and how it changes with the unknowns.
struct Misfit {
  double weight = 1;
  double error = 0;
  std::vector<double> slopes;  ///< One for each unknown.
};

/// What an error costs: its size, rounded off near 0, and growing only as its logarithm once it is large.
double loss_of(double error);

/// Minimises the weighted losses, plus `caution` times each unknown's squared distance from its expected value, which
/// is its `offset` now, plus `damping` times the squared length of the step.
std::vector<double> best_step(std::span<const Misfit> misfits, std::span<const double> offsets, double caution,
                              double damping);

}  // namespace collsim
