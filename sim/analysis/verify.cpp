#include "sim/analysis/verify.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "sim/analysis/working_ranks.h"
#include "sim/routing/groups.h"
#include "sim/routing/router.h"
#include "sim/schedule/listing.h"

namespace collsim {

std::optional<FileFlaw> flaw_for(const StoredSchedule& stored, std::size_t group_size) {
  if (stored.flaw || std::cmp_equal(stored.ranks, group_size)) return stored.flaw;
  return FileFlaw{
      .kind = Flaw::Kind::wrong_rank_count,
      .cause = fmt::format("the schedule is for {} ranks, and the group has {}; choose ranks with --ranks or --split",
                           stored.ranks, group_size)};
}

Verdict verify(const Topology& topology, const RunRequest& request) {
  const StoredSchedule& stored = *request.schedule;
  const std::vector<std::vector<Rank>> groups = working_groups(topology, request.participants);
  for (const std::vector<Rank>& group : groups) {
    if (std::optional<FileFlaw> flaw = flaw_for(stored, group.size())) return {std::move(flaw)};
  }

  Verdict verdict;
  std::map<std::pair<int, int>, int> first_lines;
  for (const Part& part : stored.schedule.parts) {
    const std::vector<Transfer>& transfers = part.program->listing->transfers;
    const auto lines = stored.lines.find(part.program);
    for (std::size_t index = 0; index < transfers.size(); ++index) {
      const Transfer& transfer = transfers[index];
      if (transfer.from == transfer.to) continue;
      ++verdict.transfers;
      const int line = lines == stored.lines.end() ? 0 : lines->second[index];
      int& first = first_lines.try_emplace({part.channel.ranks[transfer.from], part.channel.ranks[transfer.to]}, line)
                       .first->second;
      first = std::min(first, line);
    }
  }
  const Network network{topology};
  Router router{network, groups, request.options.seed};
  for (const std::vector<Rank>& group : groups) {
    require_connected(network, group);
    for (const auto& [pair, line] : first_lines) {
      const Rank from = group[pair.first];
      const Rank to = group[pair.second];
      if (!router.has_path(from, to)) verdict.relayed.push_back({from, to, line});
    }
  }
  return verdict;
}

}  // namespace collsim
