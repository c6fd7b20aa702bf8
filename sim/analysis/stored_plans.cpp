#include "sim/analysis/stored_plans.h"

#include <filesystem>

#include "sim/core/escaping.h"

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

}  // namespace collsim
