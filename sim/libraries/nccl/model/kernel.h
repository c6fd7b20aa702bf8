// NCCL's thread blocks and proxy threads, as the carrier of a part.
#pragma once

#include <cstdint>
#include <functional>

#include "sim/cost/carrier.h"
#include "sim/libraries/nccl/model/costs.h"
#include "sim/libraries/nccl/search/communicator.h"

namespace collsim::nccl {

/// How a block's threads are divided among the lanes of a program.
enum class Crew : std::uint8_t {
  whole,  ///< The lanes share all that the block can send.
  split,  ///< Each lane has an equal share of the threads, which the others can't borrow.
  nvls,   ///< Each lane has threads of its own, and local copies fill and empty the buffers that the NVSwitches reach.
  p2p,    ///< Each lane is a block. Half of it sends, and half copies what arrives out of the connections' buffers.
};

struct KernelShape {
  Crew crew = Crew::whole;
  Protocol protocol = Protocol::simple;
  double blocks = 1;  ///< The channels that the part stands for, on each GPU.
  int lanes = 1;
  int pieces = 1;           ///< A chunk goes as so many transfers, which share its overheads.
  bool has_incast = false;  ///< A rank hears from several others at once, if there are several.
  /// For `p2p`: the channel of the pool that one member uses to reach another.
  std::function<int(int sender, int receiver)> p2p_channel;
  bool is_ring = false;  ///< Each rank waits for the one before it, all the way round.
};

class Kernel final : public Carrier {
 public:
  /// The communicator must outlive the kernel.
  Kernel(const Communicator& communicator, const Costs& costs, KernelShape shape);

  int workers() const override;
  double efficiency(LinkKind kind, bool in_switches) const override;
  bool relays(Rank from, Rank to) const override;
  void add_stages(const Crossing& crossing, std::vector<Stage>& stages) const override;

 private:
  Hop hop_of(const Crossing& crossing) const;
  bool spans_nodes(const Crossing& crossing) const;
  double blocks_of_a_worker() const;
  /// The sender's threads, where one whole block would reach `rate`.
  Worker threads(const Crossing& crossing, Bandwidth rate) const;
  Worker sending(const Crossing& crossing, Protocol protocol) const;
  void add_reading_from_host(Worker& worker) const;
  DeviceLimit through_memory_of(DeviceId cpu) const;
  Duration network_latency(const Hop& hop) const;
  Duration wait_for_stragglers() const;

  void copy_locally(const Crossing& crossing, std::vector<Stage>& stages) const;
  void use_switches(const Crossing& crossing, std::vector<Stage>& stages) const;
  void write_to_peer(const Crossing& crossing, const Hop& hop, std::vector<Stage>& stages) const;
  void cross_network(const Crossing& crossing, const Hop& hop, std::vector<Stage>& stages) const;
  void land(const Crossing& crossing, const Hop& hop, std::vector<Stage>& stages) const;

  const Communicator& communicator_;
  Costs costs_;
  KernelShape shape_;
};

}  // namespace collsim::nccl
