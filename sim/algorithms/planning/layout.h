// Arranges a group as nodes of equal size, for algorithms with two levels.
#pragma once

#include <span>
#include <vector>

#include "sim/algorithms/job.h"
#include "sim/core/ids.h"
#include "sim/routing/network.h"

namespace collsim {

/// Ranks that are close to each other.
using Cluster = std::vector<Rank>;

/// What is joined without the fabric: nodes, or NVLink racks.
std::vector<Cluster> nodes_of(const Network& network, std::span<const Rank> group);
/// The same, in order of first appearance if the job keeps its order.
std::vector<Cluster> nodes_of(const Job& job);
/// The nodes or, where ranks hang on the fabric one by one, the leaves. If the job keeps its order, only their sizes
/// come from the graph, and they are filled in that order.
std::vector<Cluster> clusters_of(const Job& job);

struct Layout {
  int nodes = 1;
  int node_size = 1;
  std::vector<Rank> ranks;  ///< Node by node, and then the guests.
  std::vector<int> guests;  ///< The node of each rank that is left over.
};

/// Every node is as large as the smallest cluster.
Layout layout_with_guests(const std::vector<Cluster>& clusters);
/// Clusters are split into the largest nodes that leave nobody over.
Layout even_layout(const std::vector<Cluster>& clusters);

}  // namespace collsim
