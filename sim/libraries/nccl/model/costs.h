// What NCCL's work costs on a machine. `known_constants()` describes each member.
#pragma once

#include <array>

#include "sim/core/units.h"
#include "sim/libraries/nccl/environment/vocabulary.h"
#include "sim/topology/topology.h"

namespace collsim::nccl {

/// Rates are those of one thread block.
struct Costs {
  explicit Costs(const Topology& topology);

  Duration overhead(Protocol protocol) const { return overheads[static_cast<int>(protocol)]; }
  Bandwidth rate(Protocol protocol) const { return rates[static_cast<int>(protocol)]; }

  std::array<Duration, 3> overheads;
  std::array<Bandwidth, 3> rates;
  Duration fence_time;
  Duration p2p_fence_time;
  Bandwidth p2p_rate;
  Bandwidth copy_rate;

  Bandwidth nvls_rate;
  Bandwidth nvls_copy_rate;
  Bandwidth nvls_network_rate;
  Duration nvls_latency;

  double nvlink_efficiency;
  double nvls_efficiency;
  double nvls_network_share;
  double incast_share;
  double pcie_efficiency;
  double nic_efficiency;
  double efa_efficiency;

  Duration post_overhead;
  Duration proxy_latency;
  Duration roce_latency;
  Duration efa_latency;
  Duration tcp_latency;
  Bandwidth ll_network_rate;
  Bandwidth tcp_stream_rate;
  Bandwidth host_read_rate;
  Bandwidth host_memory_rate;
};

}  // namespace collsim::nccl
