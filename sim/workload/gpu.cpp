#include "sim/workload/gpu.h"

#include <algorithm>
#include <cmath>

#include "sim/topology/gpu_figures.h"

namespace collsim {
namespace {

/// The piece of a product that one multiprocessor works on at a time.
constexpr double tile_outputs = 128 * 256;

}  // namespace

Gpu::Gpu(const Topology& topology)
    : peak_{gpu_figure(topology, "gpu_tflops") * 1e12},
      fp8_speedup_{gpu_figure(topology, "fp8_speedup")},
      matmul_efficiency_{gpu_figure(topology, "matmul_efficiency")},
      fp8_efficiency_{gpu_figure(topology, "fp8_efficiency")},
      attention_efficiency_{gpu_figure(topology, "attention_efficiency")},
      idle_outputs_{gpu_figure(topology, "matmul_tail") * gpu_figure(topology, "multiprocessors") * tile_outputs},
      memory_rate_{gpu_figure(topology, "memory_bandwidth") * gpu_figure(topology, "memory_efficiency")},
      streaming_rate_{memory_rate_},
      stock_attention_efficiency_{gpu_figure(topology, "stock_attention_efficiency")},
      stock_streaming_rate_{gpu_figure(topology, "memory_bandwidth") * gpu_figure(topology, "stock_memory_efficiency")},
      speed_spread_{gpu_figure(topology, "speed_spread")},
      kernel_gap_{gpu_figure(topology, "kernel_gap")},
      overlap_cost_{gpu_figure(topology, "overlap_cost")},
      tensor_overlap_cost_{gpu_figure(topology, "tensor_overlap_cost")} {}

Gpu Gpu::with_stock_kernels() const {
  Gpu stock = *this;
  stock.attention_efficiency_ = stock_attention_efficiency_;
  stock.streaming_rate_ = stock_streaming_rate_;
  return stock;
}

/// The largest of n normal numbers is about sqrt(2 ln n) deviations above their mean.
double Gpu::slowest_of(int count) const { return 1 + speed_spread_ * std::sqrt(2 * std::log(count)); }

Duration Gpu::matmul(const Matmul& product) const {
  const double outputs = product.rows * product.columns * product.batch;
  // Tiles run in waves, and the last wave is part empty. A small product takes smaller tiles, or splits its depth.
  const double slots = outputs + std::min(idle_outputs_, outputs);
  const double rate = peak(product.in_fp8) * (product.in_fp8 ? fp8_efficiency_ : matmul_efficiency_);
  const Bytes inputs = (product.in_fp8 ? 1_B : 2_B) * (product.rows + product.columns) * product.depth * product.batch;
  // A tile reads while it multiplies, and writes afterwards.
  return std::max(Duration{2 * slots * product.depth / rate}, inputs / memory_rate_) +
         product.per_output * outputs / memory_rate_ + kernel_gap_;
}

}  // namespace collsim
