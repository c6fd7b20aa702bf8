#include "sim/libraries/nccl/search/node_plan.h"

#include <algorithm>
#include <limits>

#include "sim/libraries/nccl/search/given_graphs.h"
#include "sim/libraries/nccl/search/graph_search.h"
#include "sim/libraries/nccl/search/profile.h"
#include "sim/libraries/nccl/search/speeds.h"

namespace collsim::nccl {
namespace {

constexpr int most_nvls_heads = 32;  // Assumed. It matters only in a rack.
constexpr int most_collnet_gpus = 8;
constexpr Speed unlimited = std::numeric_limits<Speed>::max();

/// The GPUs that have a NIC of their own; with no network, all.
struct Heads {
  Graph graph;
  Speed nic_speed = unlimited;  ///< Of the slowest.
};

/// A GPU's NICs count as one, as real drivers fuse them. Its channels take them in turn.
Speed speed_of_own_nics(const NodePaths& paths, int gpu) {
  Speed cables = 0;
  Speed pcie = 0;
  for (const int nic : paths.gpus[gpu].own_nics) {
    if (paths.nics[nic].owner != gpu) continue;
    cables += paths.nics[nic].speed;
    pcie = std::max(pcie, paths.access(gpu, nic).wired.speed);
  }
  return std::min(cables, pcie);
}

Heads find_heads(const NodePaths& paths, bool uses_network) {
  Heads heads;
  Terms& terms = heads.graph.terms;
  terms.worst_inside = PathType::nvl;
  for (int gpu = 0; gpu < paths.gpu_count() && heads.graph.size() < most_nvls_heads; ++gpu) {
    if (uses_network) {
      const Speed speed = speed_of_own_nics(paths, gpu);
      if (speed == 0) continue;
      heads.nic_speed = std::min(heads.nic_speed, speed);
      terms.worst_outside = std::max(terms.worst_outside, paths.access(gpu, paths.own_nic(gpu, 0)).in.type);
    }
    heads.graph.routes.push_back({{gpu}});
  }
  return heads;
}

Speed slowest_nvswitch_link(const NodePaths& paths) {
  Speed slowest = unlimited;
  for (int gpu = 0; gpu < paths.gpu_count(); ++gpu) slowest = std::min(slowest, paths.wiring.nvswitch_speed(gpu));
  return slowest;
}

/// The highest of `speeds` up to `limit`, climbing no further once it is `enough`. 0 if there is none.
Speed highest(std::span<const Speed> speeds, Speed limit, Speed enough = unlimited) {
  return raised(0, speeds, enough, [&](Speed speed) { return speed <= limit; });
}

/// Each route loads every GPU's NVLinks once, and its head's twice.
Graph nvls_graph(const NodePaths& paths, bool uses_network) {
  if (paths.machine.compute_capability < 90 || !paths.wiring.nvswitch_reduces()) return {};
  auto [graph, nic_speed] = find_heads(paths, uses_network);
  const std::span<const Speed> speeds = speeds_to_try(paths.machine.compute_capability, uses_network);
  graph.terms.speed_inside = highest(speeds, std::min(nic_speed, slowest_nvswitch_link(paths) / (graph.size() + 1)));
  graph.terms.speed_outside = highest(speeds, nic_speed, 2 * graph.terms.speed_inside);
  return graph.size() >= 2 && graph.terms.speed_inside > 0 ? graph : Graph{};
}

/// A head sends its share to all the others, and each of them its part of that share to the head.
Graph collnet_direct_graph(const NodePaths& paths) {
  auto [graph, nic_speed] = find_heads(paths, true);
  const std::span<const Speed> speeds = speeds_to_try(paths.machine.compute_capability, true);
  const Speed nvlink_limit = slowest_nvswitch_link(paths) / 2;
  graph.terms.speed_outside = highest(speeds, std::min(nic_speed, nvlink_limit));
  graph.terms.speed_inside = highest(speeds, nvlink_limit, 2 * graph.terms.speed_outside);
  return graph.terms.speed_inside > 0 ? graph : Graph{};
}

bool reaches_sharp(const NodeGraph& node, const NodePaths& paths) {
  return std::ranges::all_of(
      paths.nics, [&](const NodePaths::Nic& nic) { return node.vertices[nic.vertex].reduces && !nic.is_socket; });
}

}  // namespace

NodePlan::NodePlan(const NodeGraph& node, const Machine& machine, Environment& environment, int node_count)
    : paths{node, machine, environment} {
  const bool uses_network = node_count > 1;
  if (uses_network && paths.nics.empty()) return;
  const auto is_given = [&](Algorithm algorithm) {
    return environment.graphs && environment.graphs->graphs.contains(algorithm);
  };
  const auto given = [&](Algorithm algorithm) {
    return fit_graph(*environment.graphs, algorithm, paths, uses_network, environment);
  };
  const auto given_or_searched = [&](Algorithm algorithm, const Goal& goal) {
    return is_given(algorithm) ? given(algorithm) : search_graph(paths, goal);
  };
  // A file can't bring heads to a machine that has none.
  const auto given_or = [&](Algorithm algorithm, const Graph& heads) {
    return is_given(algorithm) && heads.size() > 0 ? given(algorithm) : heads;
  };

  ring = given_or_searched(
      Algorithm::ring, {Figure::ring, uses_network, 1, environment.version.most_channels() / 2, environment.cross_nic});
  tree = given_or_searched(Algorithm::tree, {Figure::balanced_tree, uses_network, ring.size(), ring.size()});
  if (environment.nvls_enable && environment.version.has(Algorithm::nvls))
    nvls = given_or(Algorithm::nvls, nvls_graph(paths, uses_network));

  if (!environment.wants_collnet(node_count) || !reaches_sharp(node, paths)) return;
  collnet_chain = given_or_searched(Algorithm::collnet_chain, {Figure::plain_tree, true, ring.size(), ring.size()});
  if (node.gpus <= most_collnet_gpus) collnet_direct = given_or(Algorithm::collnet_direct, collnet_direct_graph(paths));
}

const Graph& NodePlan::graph_of(Algorithm algorithm) const { return graph_for(*this, algorithm); }

}  // namespace collsim::nccl
