// The communicator that NCCL would build for a group of ranks: its nodes, channels and transports.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sim/core/ids.h"
#include "sim/libraries/nccl/environment/environment.h"
#include "sim/libraries/nccl/search/hop.h"
#include "sim/libraries/nccl/search/profile.h"
#include "sim/routing/arc_graph.h"

namespace collsim::nccl {

/// The way of one channel through one node.
struct Passage {
  std::vector<Rank> gpus;
  DeviceId entry_nic = no_device;  ///< Of the first GPU. There is none if the communicator has one node.
  DeviceId exit_nic = no_device;   ///< Of a ring's last GPU, or of a balanced tree's second.
};

/// An edge of a tree, in both directions.
struct Branch {
  Hop up;  ///< From the child to its parent.
  Hop down;
};

struct ChannelTree {
  Rank root = 0;
  std::vector<Branch> branches;  ///< One for each other member, node by node.
};

/// A GPU that owns a share of the data in NVLS or CollNetDirect.
struct Head {
  Rank gpu = 0;
  DeviceId nic = no_device;
};

/// Ranks are the topology's; NCCL's number for one is its place in the group. Nodes are in the order of their first
/// ranks, and an NVLink domain is one node. Only each distinct kind of node is searched and stored, so whatever spans
/// all ranks is built anew at each call. Threads may share a communicator.
class Communicator {
 public:
  /// Throws an InputError if there are several nodes, and one has no NIC.
  Communicator(const ArcGraph& graph, std::span<const Rank> group, Environment environment = {});
  Communicator(Communicator&& other) noexcept;
  Communicator& operator=(Communicator&& other) noexcept;
  ~Communicator();

  const Environment& environment() const;
  const Profile& profile() const;
  /// The environment's, and what had to be assumed about the machine.
  const std::vector<std::string>& warnings() const;

  /// What NCCL_GRAPH_DUMP_FILE would get: the graphs of the first node.
  GraphFile graph_file() const;
  bool has_one_kind_of_node() const;

  std::span<const Rank> group() const;
  int node_of(Rank rank) const;
  /// In the order of their ids.
  std::span<const Rank> ranks_of(int node) const;

  /// Channels are numbered up to `profile().channels`. Those with the same original have the same ring and tree.
  int original_of(int channel) const;
  /// For Ring, Tree and CollNetChain.
  Passage passage(Algorithm algorithm, int channel, int node) const;
  /// One hop from each rank, in order round the ring, starting with the first GPU of node 0. None for a lone rank.
  std::vector<Hop> ring(int channel) const;
  /// Chains in the nodes, and one half of the double binary tree between them.
  ChannelTree tree(int channel) const;

  /// For NVLS, NVLSTree and CollNetDirect. Every node has as many. Where a head has several NICs, pairs of channels
  /// take them in turn.
  std::vector<Head> heads(Algorithm algorithm, int node, int channel = 0) const;
  /// NVLSTree's tree over one head of every node. Even channels have one tree, and odd ones the other.
  ChannelTree nvls_tree(int head, int channel) const;

  /// The NICs count only between nodes, where each defaults to its GPU's nearest.
  Hop hop(Rank from, Rank to, DeviceId out_nic = no_device, DeviceId in_nic = no_device) const;
  /// The hop of a send on a channel of the p2p pool. With PXN, it leaves on the receiver's rail.
  Hop p2p_hop(Rank from, Rank to, int channel) const;

 private:
  struct State;
  std::unique_ptr<const State> state_;
};

}  // namespace collsim::nccl
