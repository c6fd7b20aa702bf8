#include "sim/analysis/background.h"

#include <set>
#include <utility>

#include "sim/analysis/field.h"
#include "sim/analysis/run.h"

namespace collsim {
namespace {

/// A library's schedule points into its session, and so into all of this.
struct PlannedJob {
  PlannedJob(Topology machine, RunRequest asked, const Result& alone)
      : topology{std::move(machine)},
        request{std::move(asked)},
        field{field_of(study, alone.algorithm)},
        schedule{field.contenders.front()
                     ->plan(alone.size)
                     .per_byte.scaled(study.data_in(alone.size).value(), alone.chunks)} {}

  Topology topology;
  RunRequest request;
  Network network{topology};
  Study study{network, request};
  Field field;
  Schedule schedule;
};

}  // namespace

std::shared_ptr<const Schedule> background_traffic(const Traffic& traffic) {
  std::set<Rank> ranks;
  for (const TrafficFlow& flow : traffic) ranks.insert({flow.from, flow.to});
  return std::make_shared<const Schedule>(schedule_of(traffic, {ranks.begin(), ranks.end()}));
}

std::shared_ptr<const Schedule> background_job(const Topology& topology, const RunRequest& request) {
  const auto job = std::make_shared<const PlannedJob>(topology, request, run(topology, request).front());
  return {job, &job->schedule};
}

}  // namespace collsim
