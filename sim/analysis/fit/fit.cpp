#include "sim/analysis/fit/fit.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include <ceres/tiny_solver.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "sim/topology/constants.h"

namespace collsim {
namespace {

/// Errors below this count as their squares, as sites that agree differ by about this much.
constexpr double noise = 0.03;
/// Wide enough to step over the small jumps in a simulation.
constexpr double difference_step = 0.03;
/// A point that a constant did not move is tried again only every so many iterations.
constexpr int iterations_between_probes = 4;

bool is_share(const Unknown& unknown) { return constant_named(unknown.constant).dimension == Dimension::share; }

/// The solver's scale has no ends: logarithms, and for shares those of the odds.
double on_solvers_scale(const Unknown& unknown, double value) {
  constexpr double nearly_one = 0.999;
  return std::log(is_share(unknown) ? std::min(value, nearly_one) / (1 - std::min(value, nearly_one)) : value);
}

double from_solvers_scale(const Unknown& unknown, double number) {
  constexpr double furthest = 8;  // From the expected value; a wild trial step must still give a finite time.
  const double centre = on_solvers_scale(unknown, unknown.expected);
  const double power = std::exp(std::clamp(number, centre - furthest, centre + furthest));
  return is_share(unknown) ? power / (1 + power) : power;
}

bool depends_on(const Curve& curve, const Unknown& unknown) {
  const auto constant = curve.topology().constants.find(unknown.constant);
  return constant != curve.topology().constants.end() && constant->second.source == unknown.source;
}

/// Its square is the pseudo-Huber loss.
double softened(double error) { return std::copysign(std::sqrt(std::hypot(error, noise) - noise), error); }

/// In the form that Ceres asks for: a residual for each point, and then one for each unknown.
class Problem {
 public:
  using Scalar = double;
  enum { NUM_RESIDUALS = Eigen::Dynamic, NUM_PARAMETERS = Eigen::Dynamic };  // NOLINT(readability-identifier-naming)

  Problem(std::span<Curve* const> curves, std::span<const Unknown> unknowns, double caution)
      : curves_{curves}, unknowns_{unknowns}, caution_{caution}, responsive_(curves.size()) {
    for (const Curve* curve : curves) {
      first_points_.push_back(points_);
      points_ += static_cast<int>(curve->measured().size());
      total_weight_ += curve->weight * static_cast<double>(curve->measured().size());
    }
  }

  int NumResiduals() const { return points_ + NumParameters(); }            // NOLINT(readability-identifier-naming)
  int NumParameters() const { return static_cast<int>(unknowns_.size()); }  // NOLINT(readability-identifier-naming)

  std::vector<Unknown> unknowns_at(const double* numbers) const {
    std::vector<Unknown> unknowns{unknowns_.begin(), unknowns_.end()};
    for (Unknown& unknown : unknowns) unknown.value = from_solvers_scale(unknown, *numbers++);
    return unknowns;
  }

  /// The Jacobian is in columns, and may be null.
  bool operator()(const double* numbers, double* residuals, double* jacobian) const {
    const std::vector<Unknown> unknowns = unknowns_at(numbers);
    if (jacobian != nullptr) std::fill_n(jacobian, NumResiduals() * NumParameters(), 0.0);
    tbb::parallel_for(std::size_t{0}, curves_.size(), [&](std::size_t index) {
      // A thread that waits inside one curve must not start on another.
      tbb::this_task_arena::isolate([&] { evaluate(index, unknowns, numbers, residuals, jacobian); });
    });
    for (int column = 0; column < NumParameters(); ++column) {
      const double distance = numbers[column] - on_solvers_scale(unknowns[column], unknowns[column].expected);
      residuals[points_ + column] = std::sqrt(caution_) * distance;
      if (jacobian != nullptr) jacobian[column * NumResiduals() + points_ + column] = std::sqrt(caution_);
    }
    iterations_ += jacobian != nullptr ? 1 : 0;
    return true;
  }

 private:
  static std::vector<double> errors_of(const Curve& curve, std::span<const int> points) {
    std::vector<double> errors;
    for (const Duration time : curve.estimate(points))
      errors.push_back(std::log(time / curve.measured()[points[errors.size()]]));
    return errors;
  }

  void evaluate(std::size_t index, std::span<const Unknown> unknowns, const double* numbers, double* residuals,
                double* jacobian) const {
    Curve& curve = *curves_[index];
    const double scale = std::sqrt(curve.weight / total_weight_);
    std::vector<int> all(curve.measured().size());
    std::iota(all.begin(), all.end(), 0);
    set_constants(unknowns, curve);
    const std::vector<double> errors = errors_of(curve, all);
    for (const int point : all) residuals[first_points_[index] + point] = scale * softened(errors[point]);

    for (int column = 0; jacobian != nullptr && column < NumParameters(); ++column) {
      const Unknown& unknown = unknowns[column];
      if (!depends_on(curve, unknown)) continue;
      std::vector<int>& responsive = responsive_[index][column];
      const std::vector<int> points = iterations_ % iterations_between_probes == 0 ? all : responsive;
      curve.set_constant(unknown.constant, from_solvers_scale(unknown, numbers[column] + difference_step));
      const std::vector<double> moved = errors_of(curve, points);
      curve.set_constant(unknown.constant, unknown.value);
      responsive.clear();
      for (std::size_t place = 0; place < points.size(); ++place) {
        const double error = errors[points[place]];
        const double slope = (moved[place] - error) / difference_step;
        if (std::abs(slope) > 1e-3) responsive.push_back(points[place]);
        constexpr double nudge = 1e-6;
        jacobian[column * NumResiduals() + first_points_[index] + points[place]] =
            scale * slope * (softened(error + nudge) - softened(error)) / nudge;
      }
    }
  }

  std::span<Curve* const> curves_;
  std::span<const Unknown> unknowns_;
  double caution_;
  std::vector<int> first_points_;  // For each curve.
  int points_ = 0;
  double total_weight_ = 0;
  mutable int iterations_ = 0;
  mutable std::vector<std::map<int, std::vector<int>>> responsive_;  // The points that moved, by curve and unknown.
};

}  // namespace

std::vector<Unknown> unknowns_of(std::span<Curve* const> curves) {
  std::map<std::pair<std::string, const ConstantInfo*>, double> values;
  for (const Curve* curve : curves) {
    for (const auto& [name, constant] : curve->topology().constants) {
      if (constant.value > 0) values[{constant.source, &constant_named(name)}] = constant.value;
    }
  }
  std::vector<Unknown> unknowns;
  for (const auto& [key, value] : values) {
    const auto& [source, constant] = key;
    unknowns.push_back({std::string{constant->name}, source, value, constant->assumed > 0 ? constant->assumed : value});
  }
  return unknowns;
}

void set_constants(std::span<const Unknown> unknowns, Curve& curve) {
  for (const Unknown& unknown : unknowns) {
    if (depends_on(curve, unknown)) curve.set_constant(unknown.constant, unknown.value);
  }
}

std::vector<Unknown> fit(std::span<Curve* const> curves, std::vector<Unknown> unknowns, const FitSettings& settings) {
  if (curves.empty() || unknowns.empty() || settings.most_iterations == 0) return unknowns;
  const Problem problem{curves, unknowns, settings.caution};
  Eigen::VectorXd numbers(problem.NumParameters());
  for (int index = 0; index < problem.NumParameters(); ++index)
    numbers[index] = on_solvers_scale(unknowns[index], unknowns[index].value);

  ceres::TinySolver<Problem> solver;
  solver.options.max_num_iterations = settings.most_iterations + 1;
  solver.options.function_tolerance = 2e-5;
  solver.options.initial_trust_region_radius = 100;
  solver.Solve(problem, &numbers);

  std::vector<Unknown> found = problem.unknowns_at(numbers.data());
  for (Curve* curve : curves) set_constants(found, *curve);
  return found;
}

}  // namespace collsim
