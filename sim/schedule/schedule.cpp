#include "sim/schedule/schedule.h"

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

}  // namespace collsim
