#include "sim/libraries/nccl/model/costs.h"

#include "sim/topology/constants.h"

namespace collsim::nccl {

Costs::Costs(const Topology& topology)
    : overheads{time_constant(topology, "ll_overhead"), time_constant(topology, "ll128_overhead"),
                time_constant(topology, "simple_overhead")},
      rates{rate_constant(topology, "ll_rate"), rate_constant(topology, "ll128_rate"),
            rate_constant(topology, "simple_rate")},
      fence_time{time_constant(topology, "fence_time")},
      p2p_fence_time{time_constant(topology, "p2p_fence_time")},
      p2p_rate{rate_constant(topology, "p2p_rate")},
      copy_rate{rate_constant(topology, "copy_rate")},
      nvls_rate{rate_constant(topology, "nvls_rate")},
      nvls_copy_rate{rate_constant(topology, "nvls_copy_rate")},
      nvls_network_rate{rate_constant(topology, "nvls_network_rate")},
      nvls_latency{time_constant(topology, "nvls_latency")},
      nvlink_efficiency{value_of_constant(topology, "nvlink_efficiency")},
      nvls_efficiency{value_of_constant(topology, "nvls_efficiency")},
      nvls_network_share{value_of_constant(topology, "nvls_network_share")},
      incast_share{value_of_constant(topology, "incast_share")},
      pcie_efficiency{value_of_constant(topology, "pcie_efficiency")},
      nic_efficiency{value_of_constant(topology, "nic_efficiency")},
      efa_efficiency{value_of_constant(topology, "efa_efficiency")},
      post_overhead{time_constant(topology, "post_overhead")},
      proxy_latency{time_constant(topology, "proxy_latency")},
      roce_latency{time_constant(topology, "roce_latency")},
      efa_latency{time_constant(topology, "efa_latency")},
      tcp_latency{time_constant(topology, "tcp_latency")},
      ll_network_rate{rate_constant(topology, "ll_network_rate")},
      tcp_stream_rate{rate_constant(topology, "tcp_stream_rate")},
      host_read_rate{rate_constant(topology, "host_read_rate")},
      host_memory_rate{rate_constant(topology, "host_memory_rate")} {}

}  // namespace collsim::nccl
