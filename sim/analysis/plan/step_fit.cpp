#include "sim/analysis/plan/step_fit.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "sim/analysis/fit/linear_fit.h"
#include "sim/analysis/plan/layouts.h"
#include "sim/analysis/plan/steps.h"
#include "sim/analysis/working_ranks.h"
#include "sim/topology/gpu_figures.h"

namespace collsim {
namespace {

constexpr double nudge = 0.05;
/// What it costs to be a factor of e from the assumed value, as an error of every step.
constexpr double caution = 0.01;
constexpr double damping = 0.05;
constexpr int iterations = 30;

/// Time grows with a cost, and falls with an efficiency.
double power_of(std::string_view figure) { return figure.ends_with("efficiency") ? -1 : 1; }

/// One step's time, as a multiple of the measured one.
struct Response {
  double ratio = 0;
  std::vector<double> parts;  ///< How much of that is in proportion to each figure, to its power.
};

std::vector<FittedFigure> shares_of(std::span<const MeasuredStep> steps) {
  std::map<std::pair<std::string, std::string>, double> values;
  for (const MeasuredStep& step : steps) {
    for (const auto& [name, figure] : step.topology.gpu) {
      if (gpu_figure_named(name).dimension == Dimension::share) values[{figure.source, name}] = figure.value;
    }
  }
  std::vector<FittedFigure> figures;
  figures.reserve(values.size());
  for (const auto& [key, value] : values) figures.push_back({key.second, key.first, value});
  return figures;
}

Response response_of(const MeasuredStep& measured, std::span<const FittedFigure> figures) {
  Topology topology = measured.topology;
  const Network network{topology};
  CallTimer timer{network, {}, {.is_quiet = true}};
  const std::vector<Rank> ranks = working_ranks(topology);
  const auto gpus = static_cast<int>(ranks.size());
  const std::vector<ParallelLayout> layouts = layouts_of(measured.job, gpus, gpus);
  if (layouts.size() > 1) throw InputError{measured.job.where, "a measured step needs its whole layout"};
  Training training = with_batch(measured.job, gpus);
  training.layout = layouts.front();
  const auto ratio = [&] { return time_step(training, ranks, timer).step / measured.step; };

  Response response{ratio(), std::vector<double>(figures.size())};
  for (std::size_t index = 0; index < figures.size(); ++index) {
    const FittedFigure& figure = figures[index];
    const auto own = topology.gpu.find(figure.name);
    if (own == topology.gpu.end() || own->second.source != figure.file) continue;
    own->second.value *= std::pow(1 + nudge, power_of(figure.name));
    response.parts[index] = (ratio() - response.ratio) / nudge;
    own->second.value = figure.value;
  }
  return response;
}

class Fitter {
 public:
  explicit Fitter(std::span<const MeasuredStep> steps) : steps_{steps}, figures_{shares_of(steps)} {
    for (const MeasuredStep& step : steps) {
      responses_.push_back(response_of(step, figures_));
      ++counts_[step.source];
    }
  }

  StepFit run() const {
    const std::vector<double> values = fitted_without(nullptr);
    std::map<std::string, std::vector<double>> without;
    for (const auto& [source, count] : counts_) without[source] = fitted_without(&source);
    StepFit fit;
    for (std::size_t index = 0; index < figures_.size(); ++index) {
      const auto moves = [&](const Response& response) { return std::abs(response.parts[index]) > 1e-6; };
      if (std::ranges::any_of(responses_, moves)) fit.figures.emplace_back(figures_[index]).value = values[index];
    }
    for (std::size_t step = 0; step < steps_.size(); ++step) {
      fit.errors.push_back({responses_[step].ratio - 1, std::expm1(misfit_at(step, values).error),
                            std::expm1(misfit_at(step, without[steps_[step].source]).error)});
    }
    return fit;
  }

 private:
  /// Its slopes are by the logarithms of the values.
  Misfit misfit_at(std::size_t step, std::span<const double> values) const {
    const Response& response = responses_[step];
    Misfit misfit{.weight = 1.0 / counts_.at(steps_[step].source) / static_cast<double>(counts_.size())};
    double ratio = response.ratio;
    for (std::size_t index = 0; index < figures_.size(); ++index) {
      const double power = power_of(figures_[index].name);
      const double part = response.parts[index] * std::pow(values[index] / figures_[index].value, power);
      ratio += part - response.parts[index];
      misfit.slopes.push_back(power * part);
    }
    for (double& slope : misfit.slopes) slope /= ratio;
    misfit.error = std::log(ratio);
    return misfit;
  }

  /// It starts from the assumed values, so that a source that is left out has no say.
  std::vector<double> fitted_without(const std::string* source) const {
    std::vector<double> values(figures_.size());
    std::vector<double> offsets(figures_.size());
    const auto update = [&] {
      for (std::size_t index = 0; index < figures_.size(); ++index) {
        const double assumed = gpu_figure_named(figures_[index].name).assumed;
        offsets[index] = std::min(offsets[index], -std::log(assumed));  // A share is at most 1.
        values[index] = assumed * std::exp(offsets[index]);
      }
    };
    update();
    for (int iteration = 0; iteration < iterations && !figures_.empty(); ++iteration) {
      std::vector<Misfit> misfits;
      for (std::size_t step = 0; step < steps_.size(); ++step) {
        if (source == nullptr || steps_[step].source != *source) misfits.push_back(misfit_at(step, values));
      }
      std::ranges::transform(offsets, best_step(misfits, offsets, caution, damping), offsets.begin(), std::plus{});
      update();
    }
    return values;
  }

  std::span<const MeasuredStep> steps_;
  std::vector<FittedFigure> figures_;
  std::vector<Response> responses_;
  std::map<std::string, int> counts_;  // Of each source's steps.
};

}  // namespace

StepFit fit_steps(std::span<const MeasuredStep> steps) { return Fitter{steps}.run(); }

}  // namespace collsim
