// How long a GPU's kernels take, from their FLOPs and their memory traffic.
#pragma once

#include "sim/core/units.h"
#include "sim/topology/topology.h"

namespace collsim {

/// `batch` products of a matrix of `rows` x `depth` with one of `depth` x `columns`.
struct Matmul {
  double rows = 1;
  double columns = 1;
  double depth = 1;
  double batch = 1;
  bool in_fp8 = false;
  Bytes per_output = 2_B;  ///< The memory traffic for each number of the result.
};

class Gpu {
 public:
  /// Reads the machine's figures.
  explicit Gpu(const Topology& topology);

  /// The same GPU, running PyTorch's own attention, and a kernel for each small operation.
  Gpu with_stock_kernels() const;
  /// How much longer than a usual GPU the slowest of so many takes.
  double slowest_of(int count) const;

  bool has_fp8() const { return fp8_speedup_ > 1; }
  /// Dense, in FLOPs a second.
  double peak(bool in_fp8) const { return in_fp8 ? peak_ * fp8_speedup_ : peak_; }

  Duration matmul(const Matmul& product) const;
  /// Matrix FLOPs of shapes that are not known.
  Duration arithmetic(double flops) const { return Duration{flops / (peak_ * matmul_efficiency_)}; }
  /// A fused attention kernel.
  Duration attention(double flops) const { return kernel_gap_ + Duration{flops / (peak_ * attention_efficiency_)}; }
  /// Kernels that only read and write memory.
  Duration streaming(Bytes traffic, double kernels = 1) const {
    return kernel_gap_ * kernels + traffic / streaming_rate_;
  }

  /// The shares of the GPU that a call takes from the computation beside it.
  double overlap_cost() const { return overlap_cost_; }
  double tensor_overlap_cost() const { return tensor_overlap_cost_; }

 private:
  double peak_;
  double fp8_speedup_;
  double matmul_efficiency_;
  double fp8_efficiency_;
  double attention_efficiency_;
  double idle_outputs_;
  Bandwidth memory_rate_;
  Bandwidth streaming_rate_;
  double stock_attention_efficiency_;
  Bandwidth stock_streaming_rate_;
  double speed_spread_;
  Duration kernel_gap_;
  double overlap_cost_;
  double tensor_overlap_cost_;
};

}  // namespace collsim
