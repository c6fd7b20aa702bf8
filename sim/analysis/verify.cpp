#include "sim/analysis/verify.h"

#include <set>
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
  std::set<std::pair<int, int>> pairs;
  for (const Part& part : stored.schedule.parts) {
    for (const Transfer& transfer : part.program->listing->transfers) {
      if (transfer.from == transfer.to) continue;
      ++verdict.transfers;
      pairs.emplace(part.channel.ranks[transfer.from], part.channel.ranks[transfer.to]);
    }
  }
  const Network network{topology};
  Router router{network, groups, request.options.seed};
  for (const std::vector<Rank>& group : groups) {
    require_connected(network, group);
    for (const auto& [from, to] : pairs) {
      if (!router.has_path(group[from], group[to])) verdict.relayed.emplace_back(group[from], group[to]);
    }
  }
  return verdict;
}

}  // namespace collsim
