#include "sim/routing/width_forest.h"

#include <utility>

#include "sim/routing/lists.h"

namespace collsim {

WidthForest::WidthForest(const ArcGraph& graph, ArcFilter filter) : ties_(graph.device_count()) {
  using Ends = std::pair<DeviceId, DeviceId>;
  const Lists<Ends> links_by_grade{static_cast<std::size_t>(graph.widest_grade()) + 1, [&](const auto& add) {
                                     for (DeviceId device = graph.topology().rank_count; device < graph.device_count();
                                          ++device) {
                                       for (const Exit& exit : graph.to_forwarders(device)) {
                                         if (device < exit.to && filter.admits(exit))
                                           add(exit.grade, Ends{device, exit.to});
                                       }
                                     }
                                   }};

  for (DeviceId device = 0; device < graph.device_count(); ++device) ties_[device].parent = device;
  std::vector<int> sizes(ties_.size(), 1);
  for (Grade grade = graph.widest_grade(); grade != no_path; --grade) {
    for (const auto& [a, b] : links_by_grade[grade]) {
      DeviceId larger = root(a);
      DeviceId smaller = root(b);
      if (larger == smaller) continue;
      if (sizes[larger] < sizes[smaller]) std::swap(larger, smaller);
      ties_[smaller] = {larger, grade};
      sizes[larger] += sizes[smaller];
    }
  }

  // Most links are alike, and a run of equal ties may as well be one.
  for (Tie& tie : ties_) {
    while (tie.grade != no_path && ties_[tie.parent].grade == tie.grade) tie.parent = ties_[tie.parent].parent;
  }
}

}  // namespace collsim
