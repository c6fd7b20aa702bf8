#include "sim/analysis/stored_algorithm.h"

#include "sim/analysis/field.h"
#include "sim/analysis/run.h"
#include "sim/analysis/stored_plans.h"
#include "sim/schedule/listing.h"

namespace collsim {
namespace {

/// The request's own schedule, on its group and with its channels.
StoredSchedule placed_schedule(const Study& study) {
  StoredSchedule stored = *study.request().schedule;
  const Listing& listing = *stored.schedule.parts.front().program->listing;
  if (listing.runs.empty() && !listing.transfers.empty())
    throw InputError{{stored.path}, "MSCCL's XML can be verified and timed, but only our JSON can be exported"};
  if (stored.name.empty()) stored.name = result_name(stored);
  stored.schedule = plan_of(stored, study.job_of(0)).per_byte;
  return stored;
}

}  // namespace

StoredSchedule stored_algorithm(const Network& network, RunRequest request) {
  if (request.participants.groups.size() > 1)
    throw InputError{{"--split"}, "a schedule file is for one group of ranks"};
  if (request.matrix) throw InputError{{"--matrix"}, "the slots of a schedule file are all of one size"};
  request.library.name = LibraryName::ideal;
  if (request.schedule) return placed_schedule(Study{network, request});
  request.sizes = {request.sizes.back()};
  if (same_name(request.algorithm, "auto") || same_name(request.algorithm, "fastest"))
    request.algorithm = run(network.topology(), request).front().algorithm;

  const Study study{network, request};
  const Field field = field_of(study, request.algorithm);
  if (field.contenders.size() > 1) throw InputError{{"--algorithm"}, "a schedule file holds one algorithm"};
  const Contender& contender = *field.contenders.front();
  Plan plan = contender.plan(request.sizes.front());
  return {.name = std::string{contender.name()},
          .collective = request.collective,
          .schedule = std::move(plan.per_byte),
          .stages = plan.stages};
}

}  // namespace collsim
