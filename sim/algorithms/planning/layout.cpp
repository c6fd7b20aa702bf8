#include "sim/algorithms/planning/layout.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "sim/algorithms/planning/blocks.h"

namespace collsim {
namespace {

std::vector<Cluster> nodes_or_leaves(const Network& network, std::span<const Rank> group) {
  std::vector<Cluster> nodes = nodes_of(network, group);
  if (nodes.size() < group.size()) return nodes;

  const auto leaf_of = [&](Rank rank) {
    return network.to_forwarders(rank).empty() ? rank : network.to_forwarders(rank).front().to;
  };
  std::vector<Cluster> leaves;
  for (const Cluster& alone : nodes) {
    if (leaves.empty() || leaf_of(leaves.back().back()) != leaf_of(alone.front())) leaves.emplace_back();
    leaves.back().push_back(alone.front());
  }
  return leaves;
}

std::vector<Cluster> in_order_of(const Job& job, std::vector<Cluster> clusters) {
  if (!job.keeps_order) return clusters;
  std::unordered_map<Rank, Cluster*> cluster_of;
  for (Cluster& cluster : clusters) {
    for (const Rank rank : cluster) cluster_of[rank] = &cluster;
  }
  std::vector<Cluster> ordered;
  for (const Rank rank : job.group) {
    if (Cluster& cluster = *cluster_of[rank]; !cluster.empty()) ordered.push_back(std::exchange(cluster, {}));
  }
  return ordered;
}

}  // namespace

std::vector<Cluster> nodes_of(const Network& network, std::span<const Rank> group) {
  const Lists<Rank> blocks = find_blocks(network, group).ranks;
  std::vector<Cluster> nodes;
  nodes.reserve(blocks.size());
  for (int block = 0; block < blocks.size(); ++block) nodes.emplace_back(blocks[block].begin(), blocks[block].end());
  return nodes;
}

std::vector<Cluster> nodes_of(const Job& job) { return in_order_of(job, nodes_of(job.network, job.group)); }

std::vector<Cluster> clusters_of(const Job& job) {
  std::vector<Cluster> clusters = in_order_of(job, nodes_or_leaves(job.network, job.group));
  if (!job.keeps_order) return clusters;
  auto next = job.group.begin();
  for (Cluster& cluster : clusters) {
    for (Rank& rank : cluster) rank = *next++;
  }
  return clusters;
}

Layout layout_with_guests(const std::vector<Cluster>& clusters) {
  const auto smallest = std::ranges::min_element(clusters, {}, &Cluster::size);
  Layout layout{static_cast<int>(clusters.size()), static_cast<int>(smallest->size())};
  for (const Cluster& cluster : clusters)
    layout.ranks.insert(layout.ranks.end(), cluster.begin(), cluster.begin() + layout.node_size);
  for (int node = 0; node < layout.nodes; ++node) {
    const Cluster& cluster = clusters[node];
    layout.ranks.insert(layout.ranks.end(), cluster.begin() + layout.node_size, cluster.end());
    layout.guests.insert(layout.guests.end(), cluster.size() - layout.node_size, node);
  }
  return layout;
}

Layout even_layout(const std::vector<Cluster>& clusters) {
  Layout layout{.node_size = 0};
  for (const Cluster& cluster : clusters) {
    layout.node_size = std::gcd(layout.node_size, static_cast<int>(cluster.size()));
    layout.ranks.insert(layout.ranks.end(), cluster.begin(), cluster.end());
  }
  layout.nodes = static_cast<int>(layout.ranks.size()) / layout.node_size;
  return layout;
}

}  // namespace collsim
