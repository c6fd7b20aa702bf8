#include "sim/bounds/group_choice.h"

#include <algorithm>
#include <set>

namespace collsim {
namespace {

/// In arcs, summed over the groups.
constexpr std::size_t budget = 500'000;
constexpr std::size_t first_few = 2;
constexpr std::size_t fewest_groups = 8;

/// The ends of the degraded links, worst first, and then of the cut ones, which traffic goes round.
std::vector<DeviceId> ends_of_faults(const Topology& topology) {
  std::vector<const Link*> faults;
  for (const Link& link : topology.links) {
    if (link.cut || link.health < 1) faults.push_back(&link);
  }
  std::ranges::stable_sort(faults, {}, [](const Link* link) { return link->cut ? 1 : link->health; });
  std::vector<DeviceId> ends;
  for (const Link* link : faults) ends.insert(ends.end(), {link->a, link->b});
  return ends;
}

/// Nearest first, by a breadth-first search.
std::vector<DeviceId> devices_from(const ArcGraph& graph, std::span<const DeviceId> starts) {
  std::vector<bool> is_reached(graph.device_count());
  std::vector<DeviceId> queue;
  const auto reach = [&](DeviceId device) {
    if (!is_reached[device]) queue.push_back(device);
    is_reached[device] = true;
  };
  std::ranges::for_each(starts, reach);
  for (std::size_t next = 0; next < queue.size();) {
    const DeviceId device = queue[next++];
    for (const auto exits : {graph.to_ranks(device), graph.to_forwarders(device)}) {
      for (const Exit& exit : exits) reach(exit.to);
    }
  }
  return queue;
}

}  // namespace

std::vector<int> groups_worth_bounding(const ArcGraph& graph, std::span<const std::vector<Rank>> groups) {
  const std::size_t most = std::max(budget / (graph.arcs().size() + 1), fewest_groups);
  std::set<int> chosen;
  for (std::size_t group = 0; group < (groups.size() <= most ? groups.size() : first_few); ++group)
    chosen.insert(static_cast<int>(group));
  if (chosen.size() == groups.size()) return {chosen.begin(), chosen.end()};

  std::vector<int> group_of(graph.device_count());  // Devices in no group count for the first, which is chosen anyway.
  for (int group = 0; group < std::ssize(groups); ++group) {
    for (const Rank rank : groups[group]) group_of[rank] = group;
  }
  for (const DeviceId device : devices_from(graph, ends_of_faults(graph.topology()))) {
    if (chosen.size() < most) chosen.insert(group_of[device]);
  }
  return {chosen.begin(), chosen.end()};
}

}  // namespace collsim
