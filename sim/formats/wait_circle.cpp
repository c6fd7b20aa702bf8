#include "sim/formats/wait_circle.h"

#include <algorithm>
#include <cstddef>

namespace collsim {

// A depth-first search with a stack of its own, as a chain of waits may be millions long.
std::vector<std::int32_t> find_wait_circle(const Traffic& traffic) {
  std::vector<std::uint32_t> waits_followed(traffic.size());
  std::vector<bool> on_path(traffic.size());
  std::vector<std::int32_t> path;
  const auto enter = [&](std::int32_t flow) {
    on_path[flow] = true;
    path.push_back(flow);
  };
  for (std::size_t start = 0; start < traffic.size(); ++start) {
    enter(static_cast<std::int32_t>(start));
    while (!path.empty()) {
      const std::int32_t flow = path.back();
      if (waits_followed[flow] == traffic[flow].after.size()) {
        on_path[flow] = false;
        path.pop_back();
        continue;
      }
      const std::int32_t awaited = traffic[flow].after[waits_followed[flow]++];
      if (on_path[awaited]) return {std::ranges::find(path, awaited), path.end()};
      enter(awaited);
    }
  }
  return {};
}

}  // namespace collsim
