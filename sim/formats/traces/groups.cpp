#include "sim/formats/traces/groups.h"

#include <algorithm>
#include <map>

namespace collsim::traces {

Groups groups_like(std::vector<Rank> group, int job_ranks) {
  if (group.empty()) return {strided_ranks(0, 1, job_ranks)};
  std::ranges::sort(group);
  group.erase(std::unique(group.begin(), group.end()), group.end());
  const auto size = static_cast<int>(group.size());
  const int stride = size > 1 ? group[1] - group[0] : 1;
  if (job_ranks % (std::int64_t{stride} * size) != 0 || group != strided_ranks(group[0], stride, size)) return {group};
  Groups groups;
  for (Rank block = 0; block < job_ranks; block += stride * size) {
    for (Rank first = block; first < block + stride; ++first) groups.push_back(strided_ranks(first, stride, size));
  }
  return groups;
}

JobGroups match_groups(std::span<const RankTrace> files) {
  JobGroups groups;
  std::map<std::pair<std::string, std::vector<Rank>>, int> known;
  for (const RankTrace& file : files) {
    std::vector<int>& places = groups.places.emplace_back();
    for (const ProcessGroup& group : file.groups) {
      const auto [entry, is_new] = known.try_emplace({group.name, group.ranks}, groups.all.size());
      if (is_new) groups.all.push_back(group);
      if (group.ranks.empty()) groups.all[entry->second].ranks.push_back(file.rank);
      places.push_back(entry->second);
    }
  }
  return groups;
}

}  // namespace collsim::traces
