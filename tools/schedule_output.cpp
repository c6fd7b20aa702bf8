#include "tools/schedule_output.h"

#include <algorithm>
#include <filesystem>

#include <spdlog/spdlog.h>

#include "sim/core/names.h"
#include "sim/formats/schedule_file.h"
#include "sim/routing/router.h"

namespace collsim {

ScheduleFormat schedule_format_of(const std::string& path) {
  return same_name(std::filesystem::path{path}.extension().string(), ".xml") ? ScheduleFormat::xml
                                                                             : ScheduleFormat::json;
}

std::string schedule_text(StoredSchedule stored, ScheduleFormat format, const Network& network,
                          const RunRequest& request) {
  const std::vector<std::vector<Rank>>& groups = request.participants.groups;
  const std::vector<Rank> group = groups.empty() ? stored.schedule.ranks() : groups.front();
  std::vector<int> position_of(network.topology().rank_count);
  for (int position = 0; position < std::ssize(group); ++position) position_of[group[position]] = position;
  bool has_pins = false;
  for (Part& part : stored.schedule.parts) {
    for (Rank& rank : part.channel.ranks) rank = position_of[rank];
    has_pins |= std::ranges::any_of(part.channel.nics, [](const NicPins& pins) { return pins.out || pins.in; });
  }
  if (format == ScheduleFormat::json) return schedule_as_json(stored, network.topology());

  Router router{network, group, request.options.seed};
  MscclFile file = schedule_as_msccl(
      stored, [&](int from, int to) { return position_of[router.next_stop(group[from], group[to])]; });
  if (file.rounding_loss > 0) {
    spdlog::info("rounding the shares to {} chunks adds at most {:.2f}% to the load of any link", file.chunks,
                 100 * file.rounding_loss);
  }
  if (stored.stages > 1 || stored.schedule.parts.front().chunks > 1)
    spdlog::info(
        "pipelining is left to the runtime, which `collsim run` does not model: it times the file as one chunk");
  if (!file.fits_rccl) spdlog::info("the file is within the limits of Microsoft's runtime, but not within RCCL's");
  if (has_pins) spdlog::info("MSCCL's files name no NICs, so the runtime will pick them");
  return std::move(file.text);
}

}  // namespace collsim
