#include "sim/analysis/fit/curve.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "sim/analysis/field.h"
#include "sim/analysis/run.h"

namespace collsim {
namespace {

/// A fit runs each simulation hundreds of times, so even short ones are worth folding.
RunRequest in_a_hurry(RunRequest request) {
  request.options = {.seed = request.options.seed,
                     .progress = request.options.progress,
                     .is_quiet = true,
                     .least_transfers_cut_short = 1000};
  return request;
}

}  // namespace

Curve::Curve(Topology topology, RunRequest request, std::vector<Duration> measured)
    : topology_{std::move(topology)},
      request_{in_a_hurry(std::move(request))},
      measured_{std::move(measured)},
      network_{topology_},
      study_{network_, request_} {
  if (study_.session() == nullptr) throw InputError{"the ideal library has no constants to fit"};
}

Span Curve::span() const { return study_.recipes(1_B).front().span; }

std::vector<int> Curve::all_points() const {
  std::vector<int> points(measured_.size());
  std::iota(points.begin(), points.end(), 0);
  return points;
}

std::vector<Duration> Curve::estimate(std::span<const int> points) const {
  const Field field = field_of(study_, request_.algorithm);
  std::vector<Duration> times;
  for (const int point : points) {
    Duration& best = times.emplace_back(Duration::infinite());
    for (const auto& contender : field.contenders) best = std::min(best, contender->rough_time(request_.sizes[point]));
  }
  return times;
}

std::vector<double> Curve::errors_at(std::span<const int> points) const {
  std::vector<double> errors;
  for (const Duration time : estimate(points)) errors.push_back(std::log(time / measured_[points[errors.size()]]));
  return errors;
}

std::vector<Result> Curve::predict() const {
  RunRequest request = request_;
  request.options.least_transfers_cut_short.reset();
  return run(topology_, request);
}

}  // namespace collsim
