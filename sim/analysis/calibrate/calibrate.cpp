#include "sim/analysis/calibrate/calibrate.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "sim/analysis/check/log_trials.h"
#include "sim/analysis/fit/fit.h"
#include "sim/analysis/fit/linear_fit.h"
#include "sim/analysis/run.h"
#include "sim/topology/constants.h"

namespace collsim::checking {
namespace {

constexpr int most_iterations = 6;
/// A fit simulates each point a hundred times or so, so a large job gives fewer.
constexpr int ranks_times_sizes = 2048;
constexpr int fewest_sizes = 6;
/// A bold fit is this much less cautious. It is kept if it leaves at most this share of the cautious one's loss, and
/// saves more than the noise of a rerun.
constexpr double boldness = 100;
constexpr double most_loss_left = 0.4;
constexpr double least_loss_saved = 0.015;
/// All the curves share every constant.
constexpr std::string_view own_source = "calibration";

/// A constant of 0 is a mechanism that the machine lacks.
std::vector<Unknown> unknowns_for(const Trial& trial, const CalibrationSettings& settings) {
  std::vector<Unknown> unknowns;
  for (const ConstantInfo& constant : known_constants()) {
    const double value = value_of_constant(*trial.topology, constant.name);
    const bool is_wanted = settings.constants.empty() || std::ranges::count(settings.constants, constant.name) > 0;
    const bool is_librarys = constant.name.starts_with("hcc") == (trial.log.library == LibraryName::hccl);
    if (value > 0 && is_wanted && is_librarys)
      unknowns.push_back({std::string{constant.name}, std::string{own_source}, value, value});
  }
  for (const std::string& name : settings.constants) {
    if (std::ranges::count(unknowns, name, &Unknown::constant) > 0) continue;
    throw InputError{{"--constant"},
                     fmt::format("{} can't be fitted, as it is another library's or is 0 here; to start from another "
                                 "value, give it with --set",
                                 name)};
  }
  return unknowns;
}

void add_curve(const Trial& trial, std::span<const Unknown> unknowns, std::deque<Curve>& curves) {
  Topology topology = *trial.topology;
  for (const Unknown& unknown : unknowns) topology.constants[unknown.constant] = {unknown.value, unknown.source};
  RunRequest request = trial.request;
  request.sizes.clear();
  std::vector<Duration> measured;
  for (const int place :
       evenly_spread(trial.measured.size(), std::max(ranks_times_sizes / trial.ranks(), fewest_sizes))) {
    request.sizes.push_back(trial.request.sizes[place]);
    measured.push_back(trial.measured[place]);
  }
  Curve& curve = curves.emplace_back(std::move(topology), std::move(request), std::move(measured));
  curve.weight = static_cast<double>(trial.measured.size()) / static_cast<double>(curve.measured().size());
}

std::vector<double> errors_at(std::span<const Unknown> unknowns, Curve& curve) {
  set_constants(unknowns, curve);
  return curve.errors_at(curve.all_points());
}

double loss_at(std::span<const Unknown> unknowns, std::span<Curve* const> curves) {
  double sum = 0;
  double weights = 0;
  for (Curve* curve : curves) {
    for (const double error : errors_at(unknowns, *curve)) {
      sum += curve->weight * loss_of(error);
      weights += curve->weight;
    }
  }
  return sum / weights;
}

/// A link that is not yet the bottleneck gives a fit no slope to follow. So where the largest size is much slower than
/// predicted, this tries the blame on each efficiency in turn.
std::vector<Unknown> best_start(std::vector<Unknown> unknowns, std::span<Curve* const> curves) {
  constexpr double least_normal_ratio = 0.87;  // Of the predicted time to the measured one.
  constexpr double overshoot = 0.9;            // So that the link that is blamed does become the bottleneck.
  double shortfall = 1;
  for (Curve* curve : curves) shortfall = std::min(shortfall, std::exp(errors_at(unknowns, *curve).back()));
  if (shortfall > least_normal_ratio) return unknowns;
  std::vector<Unknown> best = unknowns;
  double least_loss = loss_at(best, curves);
  for (Unknown& unknown : unknowns) {
    if (!unknown.constant.ends_with("_efficiency")) continue;
    const double own = std::exchange(unknown.value, unknown.expected * shortfall * overshoot);
    if (const double loss = loss_at(unknowns, curves); loss < least_loss)
      std::tie(best, least_loss) = std::pair{unknowns, loss};
    unknown.value = own;
  }
  return best;
}

/// Most sites are near the defaults, and what is left there is the model's own error: to chase it would spoil other
/// collectives. A few are far off, and then a bold fit explains nearly everything.
std::vector<Unknown> fit_site(std::span<Curve* const> curves, const std::vector<Unknown>& unknowns, double caution) {
  const auto fit_from = [&](const std::vector<Unknown>& start, double own_caution) {
    for (Curve* curve : curves) curve->points_moved_by.clear();
    return fit(curves, start, {.most_iterations = most_iterations, .caution = own_caution});
  };
  std::vector<Unknown> cautious = fit_from(unknowns, caution);
  const double loss = loss_at(cautious, curves);
  if (loss < least_loss_saved) return cautious;
  std::vector<Unknown> bold = fit_from(best_start(cautious, curves), caution / boldness);
  if (loss_at(bold, curves) < std::min(most_loss_left * loss, loss - least_loss_saved)) return bold;
  for (Curve* curve : curves) set_constants(cautious, *curve);
  return cautious;
}

/// To three digits, in the unit that files use, so that it prints as briefly.
double rounded(const Unknown& unknown) {
  const auto three_digits = [](double value) { return std::stod(fmt::format("{:.3g}", value)); };
  switch (constant_named(unknown.constant).dimension) {
    case Dimension::time: return three_digits(unknown.value * 1e6) / 1e6;
    case Dimension::rate: return three_digits(unknown.value / 1e9) * 1e9;
    default: return three_digits(unknown.value);
  }
}

}  // namespace

void Calibration::apply_to(Topology& topology) const {
  for (const CalibratedConstant& constant : constants) {
    if (constant.after != constant.before) topology.constants[constant.name].value = constant.after;
  }
}

Calibration calibrate(const Site& site, std::span<const LoggedRun> runs, const CalibrationSettings& settings) {
  for (const LoggedRun& run : runs) {
    if (run.library != runs.front().library) throw InputError{run.where, "these logs are of both NCCL and HCCL"};
  }
  Calibration calibration{check_runs(trials_of(site, runs))};
  const std::vector<Unknown> unknowns = unknowns_for(calibration.before.front().trial, settings);
  std::deque<Curve> store;
  std::vector<Curve*> curves;
  for (const CheckedRun& run : calibration.before) {
    add_curve(run.trial, unknowns, store);
    curves.push_back(&store.back());
  }

  const std::vector<Unknown> found = fit_site(curves, unknowns, settings.caution);
  const std::vector<Evidence> evidence = evidence_for(found, curves);
  for (std::size_t place = 0; place < found.size(); ++place) {
    const double before = unknowns[place].value;
    const bool has_moved = evidence[place] != Evidence::unseen && rounded(found[place]) != rounded(unknowns[place]);
    calibration.constants.push_back(
        {found[place].constant, before, has_moved ? rounded(found[place]) : before, evidence[place]});
  }

  for (const CheckedRun& checked : calibration.before) {
    Topology topology = *checked.trial.topology;
    calibration.apply_to(topology);
    RunRequest request = checked.trial.request;
    request.options.is_quiet = true;
    calibration.after.push_back(run(topology, request));
  }
  return calibration;
}

}  // namespace collsim::checking
