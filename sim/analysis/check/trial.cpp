#include "sim/analysis/check/trial.h"

#include <algorithm>

namespace collsim::checking {

int Trial::ranks() const {
  std::size_t count = 0;
  for (const std::vector<Rank>& group : request.participants.groups) count += group.size();
  return static_cast<int>(count);
}

std::vector<int> evenly_spread(std::size_t count, std::size_t most) {
  const std::size_t taken = std::min(count, most);
  std::vector<int> places;
  for (std::size_t step = 0; step < taken; ++step)
    places.push_back(static_cast<int>(taken == 1 ? count - 1 : (step * (count - 1) + (taken - 1) / 2) / (taken - 1)));
  return places;
}

}  // namespace collsim::checking
