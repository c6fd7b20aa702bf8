#include "sim/analysis/fit/linear_fit.h"

#include <cmath>

#include <ceres/tiny_solver.h>

namespace collsim {
namespace {

/// Errors below this count as their squares, as sites that agree differ by about this much.
constexpr double noise = 0.03;
/// Errors far above this pull less and less, as they mostly come from a set-up that the run does not state.
constexpr double outlier = 0.15;

/// In the form that Ceres asks for: a residual for each point, and then one for each unknown.
// NOLINTBEGIN(readability-identifier-naming)
struct Problem {
  using Scalar = double;
  enum { NUM_RESIDUALS = Eigen::Dynamic, NUM_PARAMETERS = Eigen::Dynamic };

  int NumParameters() const { return static_cast<int>(targets.size()); }
  int NumResiduals() const { return static_cast<int>(misfits.size()) + NumParameters(); }
  // NOLINTEND(readability-identifier-naming)

  /// The Jacobian is in columns, and may be null.
  bool operator()(const double* step, double* residuals, double* jacobian) const {
    const int rows = NumResiduals();
    int row = 0;
    for (const Misfit& misfit : misfits) {
      double error = misfit.error;
      for (int column = 0; column < NumParameters(); ++column) error += misfit.slopes[column] * step[column];
      // This squares to the weighted loss, and has no corner at 0.
      const double length = std::hypot(error, noise);
      const double excess = std::max((length - noise) / outlier, 1e-9);
      const double discount = std::sqrt(std::log1p(excess) / excess);
      const double scale = std::sqrt(misfit.weight / (length + noise));
      residuals[row] = scale * discount * error;
      const double slope = scale * (length + noise) / (2 * length * discount * (1 + excess));
      for (int column = 0; jacobian != nullptr && column < NumParameters(); ++column)
        jacobian[column * rows + row] = misfit.slopes[column] * slope;
      ++row;
    }
    for (int unknown = 0; unknown < NumParameters(); ++unknown, ++row) {
      residuals[row] = stiffness * (step[unknown] - targets[unknown]);
      for (int column = 0; jacobian != nullptr && column < NumParameters(); ++column)
        jacobian[column * rows + row] = column == unknown ? stiffness : 0;
    }
    return true;
  }

  std::span<const Misfit> misfits;
  std::vector<double> targets;  ///< The step that caution and damping alone would give.
  double stiffness = 0;
};

}  // namespace

double loss_of(double error) { return outlier * std::log1p((std::hypot(error, noise) - noise) / outlier); }

std::vector<double> best_step(std::span<const Misfit> misfits, std::span<const double> offsets, double caution,
                              double damping) {
  Problem problem{.misfits = misfits, .stiffness = std::sqrt(caution + damping)};
  for (const double offset : offsets) problem.targets.push_back(-offset * caution / (caution + damping));
  ceres::TinySolver<Problem> solver;
  solver.options.max_num_iterations = 40;
  solver.options.function_tolerance = 1e-8;
  Eigen::VectorXd step = Eigen::VectorXd::Zero(problem.NumParameters());
  solver.Solve(problem, &step);
  return {step.begin(), step.end()};
}

}  // namespace collsim
