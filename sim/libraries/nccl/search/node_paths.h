// The path and transport that NCCL uses between any two GPUs of a node, and between each GPU and NIC
// (src/graph/paths.cc).
#pragma once

#include <vector>

#include "sim/libraries/nccl/environment/environment.h"
#include "sim/libraries/nccl/search/hop.h"
#include "sim/libraries/nccl/search/wiring.h"

namespace collsim::nccl {

inline constexpr int no_nic = -1;

/// GPUs go by their vertices, and NICs by their places among those that NCCL may use.
struct NodePaths {
  struct Peer {
    Path path;
    Transport transport = Transport::nvlink;  ///< `rdma` if the two can talk only over the network.
  };

  /// A GPU and a NIC.
  struct Access {
    Path wired;  ///< From the GPU to the NIC, before PXN and host memory.
    Path out;    ///< As far as the NIC's cable, and with it.
    Path in;
    bool sends_direct = false;  ///< GPUDirect RDMA.
    bool receives_direct = false;
  };

  struct Gpu {
    int cpu = no_vertex;  ///< The nearest.
    std::vector<Peer> peers;
    std::vector<Access> nics;
    std::vector<int> nearest_nics;
    std::vector<int> own_nics;  ///< Its share of the nearest, where other GPUs are as near.
  };

  struct Nic {
    int vertex = 0;
    Speed speed = 0;
    bool is_socket = false;
    int owner = no_vertex;  ///< The nearest GPU that has it among its own.
  };

  NodePaths(const NodeGraph& node, const Machine& found, const Environment& environment);

  int gpu_count() const { return static_cast<int>(gpus.size()); }
  int nic_count() const { return static_cast<int>(nics.size()); }
  const Path& between(int gpu, int peer) const { return gpus[gpu].peers[peer].path; }
  const Access& access(int gpu, int nic) const { return gpus[gpu].nics[nic]; }
  /// A GPU's own NICs take turns.
  int own_nic(int gpu, int turn) const { return gpus[gpu].own_nics[turn % gpus[gpu].own_nics.size()]; }
  /// Whether `gpu` can hand data to `nic` through the NIC's owner.
  bool can_relay(int gpu, int nic) const;
  bool has_nvswitch() const;
  bool is_all_nvlink() const;

  Machine machine;
  Wiring wiring;
  std::vector<Gpu> gpus;
  std::vector<Nic> nics;
};

}  // namespace collsim::nccl
