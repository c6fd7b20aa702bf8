#include "sim/analysis/run.h"

#include <algorithm>

#include <fmt/core.h>
#include <oneapi/tbb/parallel_for.h>

#include "sim/algorithms/registry.h"
#include "sim/core/names.h"
#include "sim/engine/engine.h"

namespace collsim {
namespace {

std::vector<Rank> working_ranks(const Topology& topology) {
  std::vector<Rank> ranks;
  for (Rank rank = 0; rank < topology.rank_count; ++rank) {
    if (!topology.devices[rank].cut) ranks.push_back(rank);
  }
  if (ranks.empty()) throw InputError{"every rank is cut"};
  return ranks;
}

std::vector<Algorithm> candidates_for(const RunRequest& request) {
  std::vector<Algorithm> all = algorithms_for(request.collective);
  if (same_name(request.algorithm, "auto") || same_name(request.algorithm, "fastest")) return all;
  all.push_back({.name = "auto"});
  const std::string what = fmt::format("{} algorithm", name_of(collective_names, request.collective));
  return {row_named(all, request.algorithm, what, {"--algorithm"})};
}

Bandwidth rate_of(Bytes size, Duration time) { return time > Duration{} ? size / time : Bandwidth{}; }

}  // namespace

std::vector<Result> run(const Topology& topology, const RunRequest& request) {
  const std::vector<Algorithm> candidates = candidates_for(request);
  const Network network{topology};
  const std::vector<Rank> group = working_ranks(topology);
  const Job job{network, group, request.channels};
  std::vector<Plan> plans;
  for (const Algorithm& algorithm : candidates) plans.push_back(algorithm.plan(job));

  std::vector<Result> results(request.sizes.size());
  tbb::parallel_for(std::size_t{0}, results.size(), [&](std::size_t index) {
    const Bytes size = request.sizes[index];
    for (std::size_t candidate = 0; candidate < candidates.size(); ++candidate) {
      const Outcome outcome = simulate(network, plans[candidate](size), request.options.seed);
      if (candidate > 0 && outcome.time >= results[index].time) continue;
      const Bandwidth rate = rate_of(size, outcome.time);
      results[index] = {.collective = std::string{name_of(collective_names, request.collective)},
                        .algorithm = std::string{candidates[candidate].name},
                        .ranks = job.size(),
                        .channels = request.channels,
                        .size = size,
                        .time = outcome.time,
                        .algorithm_bandwidth = rate,
                        .bus_bandwidth = rate * bus_factor(request.collective, job.size()),
                        .transfers = outcome.transfers};
    }
  });
  return results;
}

Result replay(const Topology& topology, const Traffic& traffic, const SimulationOptions& options) {
  const std::vector<Rank> group = working_ranks(topology);
  const Outcome outcome = simulate(Network{topology}, schedule_of(traffic, group), options.seed);
  Bytes size;
  for (const TrafficFlow& flow : traffic) size += flow.size;
  const Bandwidth rate = rate_of(size, outcome.time);
  return {.collective = "traffic",
          .algorithm = "replay",
          .ranks = static_cast<int>(group.size()),
          .size = size,
          .time = outcome.time,
          .algorithm_bandwidth = rate,
          .bus_bandwidth = rate,
          .transfers = outcome.transfers};
}

}  // namespace collsim
