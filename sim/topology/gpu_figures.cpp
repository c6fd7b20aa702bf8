#include "sim/topology/gpu_figures.h"

#include <array>

#include "sim/core/names.h"

namespace collsim {
namespace {

using enum Dimension;

/// What is assumed is about an H100.
constexpr auto figures = std::to_array<ConstantInfo>({
    {"gpu_tflops", number, 1000, "Dense TFLOP/s of its matrix units, in 16 bits"},
    {"fp8_speedup", number, 2, "Its peak in fp8 over that; 1 if it has no fp8"},
    {"multiprocessors", number, 132, "How many tiles of a matrix product it works on at once"},
    {"memory_bandwidth", rate, 3000e9, "Of its memory, reads and writes added up"},
    {"kernel_gap", time, 3e-6, "From the end of one kernel until the next is at full speed"},
    {"matmul_efficiency", share, 0.75, "Of the peak, in a large matrix product"},
    {"fp8_efficiency", share, 0.7, "The same in fp8"},
    {"attention_efficiency", share, 0.5, "Of the peak, in flash attention"},
    {"memory_efficiency", share, 0.8, "Of the memory's bandwidth, in a kernel that is bound by it"},
    {"stock_attention_efficiency", share, 0.3, "Of the peak, in PyTorch's own flash attention"},
    {"stock_memory_efficiency", share, 0.4,
     "Of the bandwidth, for the bytes of a fused kernel, in PyTorch's unfused ones"},
    {"speed_spread", share, 0.01, "The standard deviation of the GPUs' speeds"},
    {"matmul_tail", share, 0.25, "Of the multiprocessors, idle in a product's last wave of tiles"},
    {"overlap_cost", share, 0.15, "Of the GPU, taken by a call that runs beside its computation"},
    {"tensor_overlap_cost", share, 0.4, "The same for tensor parallelism, whose calls run at the speed of NVLink"},
});

}  // namespace

std::span<const ConstantInfo> known_gpu_figures() { return figures; }

const ConstantInfo& gpu_figure_named(std::string_view name, const Location& where) {
  return row_named(figures, name, "figure of a GPU", where);
}

void set_gpu_figure(std::string_view name, const yaml::Value& value, Topology& topology) {
  const ConstantInfo& figure = gpu_figure_named(name, value.where());
  topology.gpu[std::string{figure.name}] = {parse_constant(figure, value.text(), value.where()), value.where().source};
}

double gpu_figure(const Topology& topology, std::string_view name) {
  const auto own = topology.gpu.find(name);
  return own != topology.gpu.end() ? own->second.value : gpu_figure_named(name).assumed;
}

}  // namespace collsim
