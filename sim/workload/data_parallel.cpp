#include "sim/workload/data_parallel.h"

#include "sim/workload/memory.h"

namespace collsim {
namespace {

/// The gradient is copied to fp32 (6), measured (4) and clipped (8). Adam reads it (4), and reads and writes its three
/// states (24). The weight is copied back (6).
constexpr Bytes optimizer_traffic = 52_B;

}  // namespace

WeightTraffic weight_traffic(const Training& training, const Block& block) {
  WeightTraffic traffic;
  const auto add = [&](double parameters, const Copies& copies) {
    if (parameters == 0) return;
    const Team shards{Axis::data, copies.shards, copies.stride};
    const Team replicas{Axis::data, copies.replicas, copies.stride * copies.shards};
    const Bytes gradients = training.gradient_bytes() * parameters;
    traffic.gather.add({shards, Collective::all_gather, 2_B * parameters});
    traffic.scatter.add({shards, Collective::reduce_scatter, gradients});
    traffic.sum.add({replicas, Collective::all_reduce, gradients / copies.shards});
  };
  add(block.dense_parameters, dense_copies(training));
  add(block.expert_parameters, expert_copies(training));
  return traffic;
}

Duration optimizer_time(const Training& training, const Gpu& gpu, const Block& stage) {
  return gpu.streaming(optimizer_traffic * own_parameters(training, stage));
}

}  // namespace collsim
