#include "sim/formats/traces/listed_groups.h"

#include <algorithm>

#include "sim/formats/text.h"
#include "sim/formats/traces/loose_json.h"
#include "sim/topology/size_limits.h"

namespace collsim::traces {

std::vector<Rank> ranks_of(const Json& list, int size, Rank first, int stride) {
  const std::string text = list_text(list);
  std::vector<Rank> ranks;
  for (const std::string_view word : importing::words_of(text, "[], ")) {
    const std::optional<int> rank = importing::number_in(word);
    if (!rank) break;
    ranks.push_back(*rank);
  }
  if (std::ssize(ranks) >= size) return ranks;
  if (!ranks.empty()) first = ranks[0];
  if (ranks.size() > 1) stride = ranks[1] - ranks[0];
  if (stride < 1 || first + std::int64_t{stride} * size > most_ranks) return strided_ranks(0, 1, size);
  return strided_ranks(first, stride, size);
}

ListedGroups groups_of(const Json& table) {
  ListedGroups listed;
  for (const Json& group : table) {
    const int size = std::max(count_of(member(group, "pg_size")), count_of(member(group, "group_size")));
    std::vector<Rank> ranks = ranks_of(member(group, "ranks"), size);
    if (ranks.empty()) continue;
    listed.job_ranks = std::max(listed.job_ranks.value_or(0), std::min(std::ranges::max(ranks), most_ranks) + 1);
    if (const std::string name = name_in(member(group, "pg_name")); !name.empty())
      listed.ranks[name] = std::move(ranks);
  }
  return listed;
}

ListedGroups groups_listed_in(std::string_view text) {
  const std::size_t start = text.find("[{");
  const std::size_t end = text.rfind("}]");
  if (end == std::string_view::npos || start > end) return {};
  const Json table = Json::parse(text.substr(start, end + 2 - start), nullptr, false);
  return table.is_array() ? groups_of(table) : ListedGroups{};
}

}  // namespace collsim::traces
