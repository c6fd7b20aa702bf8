#include "sim/analysis/calibrate/evidence.h"

#include <Eigen/Cholesky>
#include <cmath>

namespace collsim::checking {
namespace {

/// Standard deviations, of logarithms: of a measured time about the model's, and of a constant between sites.
constexpr double noise = 0.05;
constexpr double spread = 0.3;
/// Downwards, as a share may be 1.
constexpr double step = -0.05;

/// How each point's time changes with each unknown, both as logarithms.
Eigen::MatrixXd slopes_of(std::span<const Unknown> unknowns, Curve& curve) {
  const std::vector<int> all = curve.all_points();
  const std::vector<Duration> times = curve.estimate(all);
  Eigen::MatrixXd slopes = Eigen::MatrixXd::Zero(std::ssize(all), std::ssize(unknowns));
  for (int column = 0; column < slopes.cols(); ++column) {
    const Unknown& unknown = unknowns[column];
    const std::vector<int>& points = curve.points_moved_by[unknown.constant];
    curve.set_constant(unknown.constant, unknown.value * std::exp(step));
    const std::vector<Duration> moved = curve.estimate(points);
    curve.set_constant(unknown.constant, unknown.value);
    for (std::size_t place = 0; place < points.size(); ++place)
      slopes(points[place], column) = std::log(moved[place] / times[points[place]]) / step;
  }
  return slopes;
}

}  // namespace

/// A constant is fixed if the logs halve its uncertainty, however the others are chosen: that is, by the diagonal of
/// the posterior covariance of the linearised model.
std::vector<Evidence> evidence_for(std::span<const Unknown> unknowns, std::span<Curve* const> curves) {
  const auto count = std::ssize(unknowns);
  Eigen::MatrixXd information = Eigen::MatrixXd::Zero(count, count);
  for (Curve* curve : curves) {
    const Eigen::MatrixXd slopes = slopes_of(unknowns, *curve) * (spread / noise);
    information += slopes.transpose().lazyProduct(slopes);
  }
  const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(count, count);
  const Eigen::MatrixXd variances = (information + identity).llt().solve(identity);

  std::vector<Evidence> evidence;
  for (int place = 0; place < count; ++place) {
    // One that the fit moved may have come to rest where it no longer matters.
    const bool has_moved = std::abs(std::log(unknowns[place].value / unknowns[place].expected)) > 0.01;
    const Evidence unfixed = information(place, place) > 0 || has_moved ? Evidence::loose : Evidence::unseen;
    evidence.push_back(std::sqrt(variances(place, place)) < 0.5 ? Evidence::fixed : unfixed);
  }
  return evidence;
}

}  // namespace collsim::checking
