// A communicator in a few numbers: all that NCCL's tuning goes by.
#pragma once

#include "sim/core/units.h"
#include "sim/libraries/nccl/environment/vocabulary.h"
#include "sim/topology/topology.h"

namespace collsim::nccl {

/// What a search found for one algorithm. Where nodes differ, each figure is that of the worst.
struct GraphProfile {
  int routes = 0;           ///< For NVLS and CollNetDirect, heads. 0 if the algorithm has no graph.
  Bandwidth speed_inside;   ///< What NCCL counts on for one route between GPUs. It is no real rate.
  Bandwidth speed_outside;  ///< The same, on the way to the NIC.
  PathType path_inside = PathType::loc;
  PathType path_outside = PathType::loc;
  bool is_plain_tree = false;  ///< Whether a chain's first GPU serves both child nodes.
  bool routes_are_alike = true;
};

/// The member of `graphs` that an algorithm goes by. PAT takes the tree's.
template <typename Graphs>
const auto& graph_for(const Graphs& graphs, Algorithm algorithm) {
  if (algorithm == Algorithm::ring) return graphs.ring;
  if (algorithm == Algorithm::collnet_direct) return graphs.collnet_direct;
  if (algorithm == Algorithm::collnet_chain) return graphs.collnet_chain;
  return uses_nvls(algorithm) ? graphs.nvls : graphs.tree;
}

struct Profile {
  int ranks = 0;
  int nodes = 0;
  int most_ranks_per_node = 0;
  int compute_capability = 0;  ///< In tenths.
  CpuVendor cpu_vendor = CpuVendor::intel;
  bool has_nvswitch = false;
  bool is_all_nvlink = false;  ///< Whether NVLink joins every two GPUs of a node.

  GraphProfile ring;
  GraphProfile tree;
  GraphProfile nvls;
  GraphProfile collnet_chain;  ///< Has routes only if CollNet is on.
  GraphProfile collnet_direct;

  int channels = 0;
  int nvls_channels = 0;
  int p2p_channels = 0;  ///< The pool that all peers share: a power of two.
  int p2p_channels_per_peer = 0;

  bool has_collnet() const { return collnet_chain.routes > 0; }
  const GraphProfile& graph_of(Algorithm algorithm) const { return graph_for(*this, algorithm); }
};

}  // namespace collsim::nccl
