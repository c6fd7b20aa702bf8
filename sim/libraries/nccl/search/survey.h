// Splits a group into nodes, and describes the inside of each distinct kind of node once.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/core/ids.h"
#include "sim/libraries/nccl/environment/lists.h"
#include "sim/routing/arc_graph.h"

namespace collsim::nccl {

/// In MB/s. Whole numbers keep the search's sums exact, and let nodes be compared.
using Speed = std::int64_t;

constexpr Bandwidth as_bandwidth(Speed speed) { return Bandwidth{static_cast<double>(speed) * 1e6}; }
/// At least 1.
Speed as_speed(Bandwidth rate);

/// The inside of a node, at line rates. Like NCCL, it knows what is cut and not what is degraded. Other makers'
/// scale-up links count as NVLink, as they do for NCCL's counterparts.
struct NodeGraph {
  struct Vertex {
    DeviceKind kind = DeviceKind::rank;
    int host = 0;          ///< Of a GPU, counted from the node's first.
    int slot = 0;          ///< A GPU's number in its host.
    bool reduces = false;  ///< Of a NIC, whether its switch does.
    Speed cable = 0;       ///< Of a NIC; 0 if it leads nowhere.
    LinkKind cable_kind = LinkKind::plain;
    bool is_listed = true;  ///< Whether NCCL_IB_HCA admits a NIC.

    // NOLINTNEXTLINE(modernize-use-nullptr,readability-implicit-bool-conversion): false alarms.
    auto operator<=>(const Vertex&) const = default;
  };

  struct Edge {
    int a = 0;
    int b = 0;
    Speed speed = 0;
    LinkKind kind = LinkKind::plain;

    auto operator<=>(const Edge&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
  };

  int gpus = 0;
  std::vector<Vertex> vertices;  ///< The GPUs come first. A device with a port of its own gets a NIC, at the end.
  std::vector<Edge> edges;

  auto operator<=>(const NodeGraph&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

struct Survey {
  struct Node {
    int kind = 0;
    int first_device = 0;
  };

  std::vector<NodeGraph> kinds;
  std::vector<Node> nodes;        ///< In the order of their first ranks in the group.
  std::vector<DeviceId> devices;  ///< For each node in turn, the device that each vertex stands for.
  std::vector<int> node_of;       ///< By rank.

  DeviceId device(int node, int vertex) const { return devices[nodes[node].first_device + vertex]; }
  std::span<const Rank> ranks_of(int node) const {
    return std::span{devices}.subspan(nodes[node].first_device, kinds[nodes[node].kind].gpus);
  }
  /// Its vertex in its node.
  int gpu_of(Rank rank) const;
};

/// A node is what is joined without the network. `circles` has a number for each rank of the topology: ranks share a
/// node only if theirs are equal.
Survey survey_nodes(const ArcGraph& graph, std::span<const Rank> group, std::span<const int> circles,
                    const NicFilter& nic_filter);

}  // namespace collsim::nccl
