// What a transfer costs when an NPU's DMA engines make it.
#pragma once

#include "sim/cost/carrier.h"
#include "sim/libraries/hccl/staging.h"
#include "sim/topology/topology.h"

namespace collsim::hccl {

class Dma final : public Carrier {
 public:
  struct Mode {
    Staging staging;
    bool adds_as_it_writes = true;  ///< If not, the terms land side by side, and the receiver adds them in order.
    int queue_pairs = 1;
  };

  /// Reads the machine's constants. The topology must outlive it.
  Dma(const Topology& topology, const Mode& mode);

  int workers() const override { return 0; }
  double efficiency(LinkKind kind, bool in_switches) const override;
  void add_stages(const Crossing& crossing, std::vector<Stage>& stages) const override;

 private:
  Stage over_mesh(const Crossing& crossing) const;
  Stage on_chip(Rank rank, double share) const;

  const Topology& topology_;
  Mode mode_;
  Duration step_time_;
  Duration rdma_step_time_;
  Bandwidth copy_rate_;
  double hccs_efficiency_;
  double duplex_share_;
  double reduce_share_;
  double nic_efficiency_;
};

}  // namespace collsim::hccl
