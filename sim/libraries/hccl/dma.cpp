#include "sim/libraries/hccl/dma.h"

#include "sim/topology/constants.h"

namespace collsim::hccl {

Dma::Dma(const Topology& topology, const Mode& mode)
    : topology_{topology},
      mode_{mode},
      step_time_{time_constant(topology, "hccl_step_time")},
      rdma_step_time_{time_constant(topology, "hccl_rdma_step_time")},
      copy_rate_{rate_constant(topology, "hccl_copy_rate")},
      hccs_efficiency_{value_of_constant(topology, "hccs_efficiency")},
      duplex_share_{value_of_constant(topology, "hccs_duplex_share")},
      reduce_share_{value_of_constant(topology, "hccs_reduce_share")},
      nic_efficiency_{value_of_constant(topology, "nic_efficiency")} {}

double Dma::efficiency(LinkKind kind, bool /*in_switches*/) const {
  switch (kind) {
    case LinkKind::hccs: return hccs_efficiency_;
    case LinkKind::roce: return nic_efficiency_;
    default: return 1;
  }
}

void Dma::add_stages(const Crossing& crossing, std::vector<Stage>& stages) const {
  if (crossing.from == crossing.to && !crossing.send.in_switches) {
    const double share = mode_.staging.share_of(crossing.send);
    if (share > 0) stages.push_back(on_chip(crossing.from, share));
    return;
  }
  if (topology_.devices[crossing.from].node != topology_.devices[crossing.to].node) {
    stages.push_back({.latency = rdma_step_time_, .is_routed = true, .connections = mode_.queue_pairs});
    return;
  }
  stages.push_back(over_mesh(crossing));
  const bool has_arrived = crossing.to == crossing.part.channel.ranks[crossing.receiver];
  if (crossing.send.action == Action::reduce && !mode_.adds_as_it_writes && has_arrived && !crossing.send.in_switches)
    stages.push_back(on_chip(crossing.to, 1));
}

Stage Dma::over_mesh(const Crossing& crossing) const {
  const Program::Send& send = crossing.send;
  const bool also_receives = send.from.count.evaluate({.self = crossing.sender}) > 0;
  const bool adds = send.action == Action::reduce && mode_.adds_as_it_writes;
  const double share = (also_receives ? duplex_share_ : 1) * (adds ? reduce_share_ : 1);
  return {.latency = step_time_, .is_routed = true, .wire_bytes = 1 / share};
}

Stage Dma::on_chip(Rank rank, double share) const { return {.limit = DeviceLimit{rank, copy_rate_ / share}}; }

}  // namespace collsim::hccl
