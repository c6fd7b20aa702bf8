#include "sim/analysis/fit/curve.h"

#include <numeric>
#include <utility>

#include "sim/analysis/field.h"

namespace collsim {
namespace {

/// A fit runs each simulation hundreds of times, so even short ones are worth folding.
RunRequest in_a_hurry(RunRequest request) {
  request.options = {.seed = request.options.seed, .is_quiet = true, .least_transfers_cut_short = 1000};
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

std::vector<Result> Curve::predict(std::span<const int> points) const {
  const Field field = field_of(study_, request_.algorithm);
  std::vector<Result> results;
  for (const int point : points) {
    std::vector<Result> rivals;
    for (const auto& contender : field.contenders) rivals.push_back(contender->time(request_.sizes[point]).value());
    results.push_back(fastest_of(rivals));
  }
  return results;
}

std::vector<Result> Curve::predict() const {
  std::vector<int> points(measured_.size());
  std::iota(points.begin(), points.end(), 0);
  return predict(points);
}

}  // namespace collsim
