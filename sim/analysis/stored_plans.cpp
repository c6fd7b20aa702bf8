#include "sim/analysis/stored_plans.h"

#include <filesystem>

#include "sim/analysis/field.h"
#include "sim/analysis/run.h"
#include "sim/core/escaping.h"
#include "sim/schedule/listing.h"

namespace collsim {
namespace {

/// A pin holds only while its NIC works, and is in the node that its rank has come to be in.
void drop_stray_pins(Channel& channel, const Topology& topology) {
  for (std::size_t member = 0; member < channel.nics.size(); ++member) {
    const auto drop_if_stray = [&](std::optional<DeviceId>& nic) {
      if (!nic) return;
      const Device& device = topology.devices[*nic];
      if (device.cut || device.node != topology.devices[channel.ranks[member]].node) nic.reset();
    };
    drop_if_stray(channel.nics[member].out);
    drop_if_stray(channel.nics[member].in);
  }
}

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

std::string result_name(const StoredSchedule& stored) {
  const std::filesystem::path name = std::filesystem::path{stored.path}.filename();
  return on_one_line(name.has_extension() ? name.string() : "file:" + name.string());
}

Plan plan_of(const StoredSchedule& stored, const Job& job) {
  Plan plan{stored.schedule};
  for (Part& part : plan.per_byte.parts) {
    for (Rank& rank : part.channel.ranks) rank = job.group[rank];
    drop_stray_pins(part.channel, job.network.topology());
  }
  return in_chunks(side_by_side(std::vector(job.channels, plan)), stored.stages);
}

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
