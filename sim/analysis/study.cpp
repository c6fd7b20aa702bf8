#include "sim/analysis/study.h"

#include <algorithm>

#include <fmt/core.h>

#include "sim/cost/pipeline.h"
#include "sim/routing/groups.h"

namespace collsim {
namespace {

/// Each group's bound holds for the whole run, and groups are mostly alike.
constexpr std::size_t most_groups_bounded = 8;

EngineSettings settings_for(const SimulationOptions& options, Observer* observer) {
  return {.seed = options.seed, .exact = options.exact, .progress = options.progress, .observer = observer};
}

}  // namespace

std::vector<Rank> working_ranks(const Topology& topology) {
  std::vector<Rank> ranks;
  for (Rank rank = 0; rank < topology.rank_count; ++rank) {
    if (!topology.devices[rank].cut) ranks.push_back(rank);
  }
  if (ranks.empty()) throw InputError{"every rank is cut"};
  return ranks;
}

Study::Study(const Network& network, const RunRequest& request)
    : network_{network},
      request_{request},
      root_{has_root(request.collective) ? request.root : 0},
      groups_{request.participants.groups} {
  if (groups_.empty()) groups_.push_back(working_ranks(network.topology()));
  if (request.matrix && request.collective != Collective::all_to_all) {
    throw InputError{{"--matrix"}, "a matrix of sizes is for all-to-all only"};
  }
  for (const std::vector<Rank>& group : groups_) {
    check_group(group);
    everyone_.insert(everyone_.end(), group.begin(), group.end());
  }
  require_connected(network, everyone_);
}

void Study::check_group(const std::vector<Rank>& group) const {
  if (root_ < 0 || root_ >= std::ssize(group)) {
    throw InputError{
        {"--root"},
        fmt::format("the root is {}; it must be from 0 to {}, a position in the group", root_, group.size() - 1)};
  }
  if (matrix() != nullptr && matrix()->ranks != std::ssize(group)) {
    throw InputError{{"--matrix"},
                     fmt::format("the matrix is for {} ranks, and the group has {}; pick them with --ranks",
                                 matrix()->ranks, group.size())};
  }
}

Plan Study::plan(const Algorithm& algorithm) const {
  Plan all;
  for (const std::vector<Rank>& group : groups_) {
    Plan plan =
        algorithm.plan({network_, group, request_.channels, root_, request_.participants.keeps_order, matrix()});
    std::ranges::move(plan.per_byte.parts, std::back_inserter(all.per_byte.parts));
    all.stages = std::max(all.stages, plan.stages);
  }
  return all;
}

Bound Study::bound_at(Bytes size, bool in_switches) const {
  const std::vector<Bounds>& of_groups = bounds_[in_switches ? 1 : 0].get([&] {
    std::vector<Bounds> bounds;
    for (const std::vector<Rank>& group : std::span{groups_}.first(std::min(groups_.size(), most_groups_bounded))) {
      bounds.emplace_back(network_,
                          BoundQuery{request_.collective, group, everyone_, group[root_], in_switches, matrix()});
    }
    return bounds;
  });
  Bound largest = of_groups.front().at(size);
  for (const Bounds& bounds : of_groups) {
    if (Bound bound = bounds.at(size); bound.time > largest.time) largest = std::move(bound);
  }
  return largest;
}

Result Study::result_of(Bytes size, const Outcome& outcome, bool in_switches) const {
  const auto group_size = static_cast<int>(std::ranges::max_element(groups_, {}, &std::vector<Rank>::size)->size());
  const Bandwidth rate = outcome.time > Duration{} ? data_in(size) / outcome.time : Bandwidth{};
  Bound bound = bound_at(data_in(size), in_switches);
  return {.collective = std::string{name_of(collective_names, request_.collective)},
          .ranks = static_cast<int>(everyone_.size()),
          .groups = static_cast<int>(groups_.size()),
          .channels = request_.channels,
          .size = size,
          .time = outcome.time,
          .algorithm_bandwidth = rate,
          .bus_bandwidth = rate * bus_factor(request_.collective, group_size),
          .bound = bound.time,
          .bound_reason = std::move(bound.reason),
          .in_switches = in_switches,
          .transfers = outcome.transfers,
          .shortcuts = outcome.shortcuts};
}

Contender::Contender(const Study& study, const Algorithm& algorithm, Observer* observer)
    : Contender{study, algorithm.name, study.plan(algorithm), observer} {}

Contender::Contender(const Study& study, std::string_view name, Plan plan, Observer* observer)
    : study_{study},
      name_{name},
      stages_{plan.stages},
      engine_{study.network(), std::move(plan.per_byte), settings_for(study.request().options, observer)} {}

const Demand& Contender::demand() const {
  return demand_.get([&] { return demand_of(study_.network(), engine_.schedule(), study_.request().options.seed); });
}

Scale Contender::scale_for(Bytes size) const {
  const double factor = study_.data_in(size).value();
  if (stages_ == 1) return {factor};
  return {factor, best_chunk_count({stages_, demand().longest_latency, demand().busiest * factor})};
}

Duration Contender::least_time(Bytes size) const {
  const Scale scale = scale_for(size);
  return demand().least_time(scale.factor, scale.chunks, stages_);
}

std::optional<Result> Contender::time(Bytes size, Budget budget) const {
  const Scale scale = scale_for(size);
  const std::optional<Outcome> outcome = engine_.run(scale, budget);
  if (!outcome) return std::nullopt;
  Result result = study_.result_of(size, *outcome, engine_.schedule().works_in_switches());
  result.algorithm = name_;
  result.chunks = scale.chunks;
  return result;
}

}  // namespace collsim
