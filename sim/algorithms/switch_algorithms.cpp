#include "sim/algorithms/switch_algorithms.h"

#include <algorithm>

#include "sim/algorithms/double_binary_tree.h"
#include "sim/algorithms/patterns/direct.h"
#include "sim/algorithms/patterns/tree.h"
#include "sim/algorithms/patterns/two_level.h"
#include "sim/algorithms/planning/layout.h"
#include "sim/cost/switch_trees.h"
#include "sim/schedule/compose.h"

namespace collsim {
namespace {

constexpr std::string_view need = "it needs switches that can sum (`reduces`), and ";

void require_able_switch(const Job& job) {
  if (!job.network.has_reducing_switches()) {
    throw DoesNotApply{std::string{need} + "this topology has none"};
  }
}

Plan checked(const Job& job, Plan plan) {
  const std::string obstacle = switch_obstacle(job.network, plan.per_byte);
  if (!obstacle.empty()) throw DoesNotApply{std::string{need} + obstacle};
  return plan;
}

std::vector<Cluster> several_nodes(const Job& job) {
  require_able_switch(job);
  std::vector<Cluster> nodes = nodes_of(job);
  if (nodes.size() == 1) throw DoesNotApply{"it works between nodes, and these ranks are all in one"};
  return nodes;
}

}  // namespace

Plan nvls_all_reduce(const Job& job) {
  require_able_switch(job);
  const std::size_t nodes = nodes_of(job.network, job.group).size();
  if (nodes > 1 && nodes < job.group.size())
    throw DoesNotApply{"it works inside one NVLink domain, and these ranks span several"};
  const Pattern pattern = there_and_back(multicast_all_gather(job.size()), pipelined);
  return checked(job, in_chunks(on_ranks(job, pattern, job.from_root()), 2));
}

Plan nvls_tree_all_reduce(const Job& job) {
  const std::vector<Cluster> nodes = several_nodes(job);
  if (std::ranges::any_of(nodes, [](const Cluster& node) { return node.size() == 1; })) {
    throw DoesNotApply{"it needs at least two ranks in each node"};
  }
  const Tree tree = binary_tree(static_cast<int>(nodes.size()));
  const auto on_tree = [&](const std::vector<Cluster>& order) {
    const Layout layout = layout_with_guests(order);
    return on_ranks(
        job,
        two_level_all_reduce(multicast_all_gather(layout.node_size), tree_all_reduce(tree), layout.guests, pipelined),
        layout.ranks);
  };
  return checked(job,
                 in_chunks(side_by_side({on_tree(nodes), on_tree(complementary_order(nodes))}), 2 + 2 * tree.depth()));
}

Plan collnet_all_reduce(const Job& job) {
  const Layout layout = layout_with_guests(several_nodes(job));
  // The first node stands for the top switch: its link then carries the data once each way, like every other's.
  const Send to_all{.pairing = from_root(layout.nodes), .payload = slot(0), .in_switches = true};
  const Pattern along_rails = there_and_back(Pattern{.members = layout.nodes}.step(to_all), pipelined);
  const Pattern pattern =
      two_level_all_reduce(direct_all_gather(layout.node_size), along_rails, layout.guests, pipelined);
  return checked(job, in_chunks(on_ranks(job, pattern, layout.ranks), layout.node_size > 1 ? 4 : 2));
}

}  // namespace collsim
