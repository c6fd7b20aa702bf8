#include "sim/analysis/fit/fit.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include <spdlog/spdlog.h>

#include "sim/analysis/fit/linear_fit.h"
#include "sim/core/threads.h"
#include "sim/topology/constants.h"

namespace collsim {
namespace {

/// Wide enough to step over the small jumps in a simulation.
constexpr double difference_step = 0.03;
/// A point that a constant did not move is tried again only every so many iterations.
constexpr int iterations_between_probes = 4;
constexpr double least_slope = 0.003;
constexpr double least_damping = 0.0005;
constexpr double most_damping = 2;
/// The search ends once a step saves less than this share of the cost.
constexpr double least_gain = 0.003;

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

Unknown moved_by(Unknown unknown, double step) {
  unknown.value = from_solvers_scale(unknown, on_solvers_scale(unknown, unknown.value) + step);
  return unknown;
}

double offset_of(const Unknown& unknown) {
  return on_solvers_scale(unknown, unknown.value) - on_solvers_scale(unknown, unknown.expected);
}

void find_column(const Unknown& unknown, std::size_t column, Curve& curve, std::span<Misfit> misfits) {
  std::vector<int>& points = curve.points_moved_by.try_emplace(unknown.constant, curve.all_points()).first->second;
  if (points.empty()) return;
  curve.set_constant(unknown.constant, moved_by(unknown, difference_step).value);
  const std::vector<double> errors = curve.errors_at(points);
  curve.set_constant(unknown.constant, unknown.value);
  for (std::size_t place = 0; place < points.size(); ++place)
    misfits[points[place]].slopes[column] = (errors[place] - misfits[points[place]].error) / difference_step;
  std::erase_if(points, [&](int point) { return std::abs(misfits[point].slopes[column]) < least_slope; });
}

/// The misfits of all the curves' points, curve by curve. Their weights add up to 1.
class Misfits {
 public:
  explicit Misfits(std::span<Curve* const> curves) : curves_{curves} {
    double total = 0;
    for (const Curve* curve : curves) total += curve->weight * static_cast<double>(curve->measured().size());
    for (const Curve* curve : curves) {
      firsts_.push_back(misfits_.size());
      misfits_.insert(misfits_.end(), curve->measured().size(), {.weight = curve->weight / total});
    }
  }

  const std::vector<Misfit>& all() const { return misfits_; }

  /// Gives the loss.
  double find_errors(std::span<const Unknown> unknowns) {
    for_each_curve([&](Curve& curve, std::span<Misfit> own) {
      const std::vector<int> points = curve.all_points();
      set_constants(unknowns, curve);
      const std::vector<double> errors = curve.errors_at(points);
      for (const int point : points) own[point].error = errors[point];
    });
    double loss = 0;
    for (const Misfit& misfit : misfits_) loss += misfit.weight * loss_of(misfit.error);
    return loss;
  }

  /// At the values of the last errors.
  void find_slopes(std::span<const Unknown> unknowns, bool tries_all) {
    for_each_curve([&](Curve& curve, std::span<Misfit> own) {
      if (tries_all) curve.points_moved_by.clear();
      for (Misfit& misfit : own) misfit.slopes.assign(unknowns.size(), 0);
      for (std::size_t column = 0; column < unknowns.size(); ++column) {
        if (depends_on(curve, unknowns[column])) find_column(unknowns[column], column, curve, own);
      }
    });
  }

 private:
  template <typename Visit>
  void for_each_curve(const Visit& visit) {
    in_parallel(curves_.size(), [&](std::size_t index) {
      Curve& curve = *curves_[index];
      // A thread that waits inside one curve must not start on another.
      in_isolation([&] { visit(curve, std::span{misfits_}.subspan(firsts_[index], curve.measured().size())); });
    });
  }

  std::span<Curve* const> curves_;
  std::vector<std::size_t> firsts_;
  std::vector<Misfit> misfits_;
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
  Misfits misfits{curves};
  const auto cost_at = [&](const std::vector<Unknown>& values) {
    double cost = misfits.find_errors(values);
    for (const Unknown& unknown : values) cost += settings.caution * offset_of(unknown) * offset_of(unknown);
    return cost;
  };

  // Slopes are dear, so each set of them is used for the best step that it can give, cut short until it helps.
  double cost = cost_at(unknowns);
  double damping = least_damping;
  double gain = cost;
  for (int iteration = 0; iteration < settings.most_iterations && gain > least_gain * cost; ++iteration) {
    misfits.find_slopes(unknowns, iteration > 0 && iteration % iterations_between_probes == 0);
    const std::vector<Misfit> here = misfits.all();
    std::vector<double> offsets(unknowns.size());
    std::ranges::transform(unknowns, offsets.begin(), offset_of);
    gain = 0;
    for (damping = std::max(damping / 32, least_damping); gain <= 0 && damping < most_damping; damping *= 8) {
      std::vector<Unknown> trial = unknowns;
      std::ranges::transform(unknowns, best_step(here, offsets, settings.caution, damping), trial.begin(), moved_by);
      gain = cost - cost_at(trial);
      if (gain > 0) unknowns = std::move(trial);
    }
    cost -= std::max(gain, 0.0);
    spdlog::debug("step {}: cost {:.5f}, damping {:.2g}", iteration + 1, cost, damping / 8);
  }
  for (Curve* curve : curves) set_constants(unknowns, *curve);
  return unknowns;
}

}  // namespace collsim
