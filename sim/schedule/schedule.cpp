#include "sim/schedule/schedule.h"

#include <algorithm>

#include <boost/pending/disjoint_sets.hpp>

namespace collsim {

std::vector<Rank> Schedule::ranks() const {
  std::vector<bool> takes_part;
  for (const Part& part : parts) {
    for (const Rank rank : part.channel.ranks) {
      if (rank >= std::ssize(takes_part)) takes_part.resize(2 * static_cast<std::size_t>(rank) + 1);
      takes_part[rank] = true;
    }
  }
  std::vector<Rank> ranks;
  for (Rank rank = 0; rank < std::ssize(takes_part); ++rank) {
    if (takes_part[rank]) ranks.push_back(rank);
  }
  return ranks;
}

std::vector<std::vector<Rank>> Schedule::groups() const {
  const std::vector<Rank> all = ranks();
  const std::size_t count = all.empty() ? 0 : all.back() + 1;
  boost::disjoint_sets_with_storage<> sets(count);
  for (const Part& part : parts) {
    for (const Rank rank : part.channel.ranks) sets.union_set(part.channel.ranks.front(), rank);
  }
  std::vector<std::vector<Rank>> groups(count);
  for (const Rank rank : all) groups[sets.find_set(rank)].push_back(rank);
  std::erase(groups, std::vector<Rank>{});
  return groups;
}

bool Schedule::works_in_switches() const {
  return std::ranges::any_of(
      parts, [](const Part& part) { return std::ranges::any_of(part.program->sends, &Program::Send::in_switches); });
}

bool Schedule::is_steady() const {
  return std::ranges::all_of(parts, [](const Part& part) {
    return std::ranges::all_of(part.program->steps,
                               [&](const Program::Step& step) { return part.program->is_steady(step); });
  });
}

Schedule Schedule::scaled(double factor, int chunks) const {
  Schedule copy = *this;
  for (Part& part : copy.parts) {
    part.size = part.size * factor;
    part.chunks = chunks;
  }
  return copy;
}

}  // namespace collsim
