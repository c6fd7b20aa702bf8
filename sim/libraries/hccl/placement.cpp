#include "sim/libraries/hccl/placement.h"

#include <algorithm>

#include <fmt/core.h>

#include "sim/routing/router.h"

namespace collsim::hccl {
namespace {

std::string gap_in_a_mesh(const Job& job, const std::vector<Cluster>& nodes) {
  Router router{job.network, job.group, 0};
  const std::vector<Device>& devices = job.network.topology().devices;
  for (const Cluster& node : nodes) {
    for (auto one = node.begin(); one != node.end(); ++one) {
      const auto far = std::find_if(one + 1, node.end(), [&](Rank other) { return !router.has_path(*one, other); });
      if (far != node.end())
        return fmt::format("it needs a full mesh, and no link joins {} and {}", devices[*one].name, devices[*far].name);
    }
  }
  return "";
}

/// Turns every node alike, which keeps the rails.
void put_first(Rank root, Layout& layout) {
  std::vector<Rank>& ranks = layout.ranks;
  const auto place = std::ranges::find(ranks, root) - ranks.begin();
  const auto position = place % layout.node_size;
  std::rotate(ranks.begin(), ranks.begin() + (place - position), ranks.end());
  for (auto node = ranks.begin(); node != ranks.end(); node += layout.node_size)
    std::rotate(node, node + position, node + layout.node_size);
}

}  // namespace

Placement place(const Job& job) {
  std::vector<Cluster> nodes = nodes_of(job.network, job.group);
  for (Cluster& node : nodes) std::ranges::sort(node);
  std::ranges::sort(nodes);
  Layout layout = even_layout(nodes);
  if (layout.nodes > std::ssize(nodes)) {
    layout.nodes = job.size();
    layout.node_size = 1;
  }
  put_first(job.group[job.root], layout);
  return {std::move(layout), gap_in_a_mesh(job, nodes)};
}

}  // namespace collsim::hccl
