#include "sim/formats/traces/meetings.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "sim/core/quantity_text.h"

namespace collsim::traces {
namespace {

std::string call_text(const Operation& call) {
  return fmt::format("{} of {}", name_of(collective_names, call.collective), exact_text(call.size));
}

void meet(Meeting& meeting, const Source& source) {
  const Operation& own = *source.operation;
  const Operation& first = *meeting.first.operation;
  const bool sizes_may_differ = has_blocks(own.collective) || own.collective == Collective::barrier;
  if (own.collective != first.collective || (own.size != first.size && !sizes_may_differ)) {
    source.refuse(
        fmt::format("({}) meets {} ({}); the ranks of a group must run the same collectives in the same order",
                    call_text(own), meeting.first.text(), call_text(first)));
  }
  meeting.size = std::max(meeting.size, own.size);
  meeting.members.push_back(source.file->rank);
}

void require_all(const Meeting& meeting, std::span<const Rank> group) {
  for (const Rank rank : group) {
    if (std::ranges::binary_search(meeting.members, rank)) continue;
    meeting.first.refuse(fmt::format("({}) has no match on rank {}, whose file has fewer collectives in that group",
                                     call_text(*meeting.first.operation), rank));
  }
}

}  // namespace

std::vector<std::vector<Meeting>> match_collectives(std::span<const RankTrace> files, const JobGroups& groups) {
  std::vector<std::vector<Meeting>> meetings(groups.all.size());
  for (const RankTrace& file : files) {
    std::map<int, std::size_t> reached;
    for (const Operation& operation : file.operations) {
      if (operation.kind != Operation::Kind::collective) continue;
      const int group = groups.places[file.rank][operation.group];
      if (reached[group] == meetings[group].size()) meetings[group].push_back({{&file, &operation}});
      meet(meetings[group][reached[group]++], {&file, &operation});
    }
  }
  for (std::size_t group = 0; group < meetings.size(); ++group) {
    for (const Meeting& meeting : meetings[group]) require_all(meeting, groups.all[group].ranks);
  }
  return meetings;
}

}  // namespace collsim::traces
