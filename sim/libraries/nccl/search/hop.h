// How NCCL carries data from one rank to another.
#pragma once

#include <cstdint>

#include "sim/core/ids.h"
#include "sim/topology/topology.h"

namespace collsim::nccl {

inline constexpr DeviceId no_device = -1;

enum class Transport : std::uint8_t {
  nvlink,
  pcie,         ///< One GPU writes straight to the other.
  host_memory,  ///< One writes to the host's memory, and the other reads it.
  rdma,         ///< InfiniBand, RoCE or EFA; also the links of a graph that has no NICs.
  socket,
};

/// One end of a hop over the network.
struct NetworkEnd {
  DeviceId nic = no_device;  ///< The GPU itself, where that has a port of its own and no NIC.
  Rank relay = no_device;    ///< PXN: the GPU that gets the data over NVLink and hands it to the NIC. Senders only.
  bool gpu_direct = false;   ///< GPUDirect RDMA. Without it, data is staged in host memory.
  DeviceId cpu = no_device;  ///< Where it is staged, if it is and the topology has a CPU there.
  LinkKind kind = LinkKind::plain;  ///< Of the NIC's cable.
};

struct Hop {
  Rank from = 0;
  Rank to = 0;
  Transport transport = Transport::nvlink;
  DeviceId via = no_device;  ///< The CPU that has the host memory, or the GPU between two that have no NVLink.
  NetworkEnd out;            ///< These two are for `rdma` and `socket`.
  NetworkEnd in;

  bool is_over_network() const { return transport == Transport::rdma || transport == Transport::socket; }
};

}  // namespace collsim::nccl
