#include "sim/topology/constants.h"

#include <array>

#include <fmt/core.h>

#include "sim/core/names.h"
#include "sim/core/quantity_text.h"

namespace collsim {
namespace {

constexpr ConstantInfo time(std::string_view name, double microseconds, std::string_view description) {
  return {name, Dimension::time, microseconds / 1e6, description};
}

constexpr ConstantInfo rate(std::string_view name, double gigabytes_per_second, std::string_view description) {
  return {name, Dimension::rate, gigabytes_per_second * 1e9, description};
}

constexpr ConstantInfo share(std::string_view name, double value, std::string_view description) {
  return {name, Dimension::share, value, description};
}

constexpr auto constants = std::to_array<ConstantInfo>({
    // NCCL
    time("kernel_time", 6, "To start and end a kernel"),
    time("launch_time", 5, "For each GPU, when one host thread launches on several"),
    time("peer_launch_time", 0.4, "For the host to queue a send or a receive"),
    time("channel_launch_time", 0,
         "For each further channel to start, if one thread launches on several GPUs in an old release"),
    time("ll_overhead", 0.4, "For a thread block to pass on a chunk with LL"),
    time("ll128_overhead", 1, "The same with LL128"),
    time("simple_overhead", 2, "The same for a slice with Simple"),
    time("fence_time", 2, "From the end of a Simple slice until its receiver knows"),
    time("p2p_fence_time", 2, "The same for a send inside a node"),
    rate("ll_rate", 15, "What one thread block sends with LL"),
    rate("ll128_rate", 20, "The same with LL128"),
    rate("simple_rate", 23, "The same with Simple"),
    rate("p2p_rate", 20, "The same for a send, which gets half of the block's threads"),
    rate("copy_rate", 35, "What one thread block copies inside its GPU"),
    rate("nvls_rate", 6, "What one block sums, or multicasts, through the NVSwitches"),
    rate("nvls_copy_rate", 22, "What one block copies into, or out of, the NVLS buffers"),
    rate("nvls_network_rate", 2.5, "What the few threads that a block has for it send to other nodes, in NVLS"),
    time("nvls_latency", 3, "For each stage of NVLS"),
    share("nvlink_efficiency", 0.82, "Of an NVLink's rate, left for payload"),
    share("nvls_efficiency", 0.69, "The same when the switches sum and multicast"),
    share("nvls_network_share", 0.9, "What is left of that when some of the threads serve the network"),
    share("incast_share", 0.9, "What is left of a link's payload rate when several senders meet at each receiver"),
    share("pcie_efficiency", 0.82, "Of a PCIe link's rate, left for payload"),
    share("nic_efficiency", 0.97, "Of the rate of InfiniBand or Ethernet, left for payload"),
    share("efa_efficiency", 0.95, "The same for EFA"),
    time("proxy_start", 5, "For the proxy threads to take up a call that crosses the network"),
    time("post_overhead", 3, "For a thread block to hand a slice to the proxy thread"),
    time("proxy_latency", 3, "For the proxy threads at both ends to pass a slice on, over InfiniBand"),
    time("roce_latency", 1, "What RoCE adds to that"),
    time("efa_latency", 15, "What EFA adds"),
    time("tcp_latency", 25, "What TCP adds"),
    rate("ll_network_rate", 3, "What one thread block moves with LL through the proxy's buffers in host memory"),
    rate("tcp_stream_rate", 2, "What one TCP stream, and the CPU thread that serves it, carry"),
    // 32 KiB of loads in flight, for 2.5 us each.
    rate("host_read_rate", 13, "What one thread block reads from host memory"),
    // 8 channels of DDR4-3200.
    rate("host_memory_rate", 205, "What one CPU's memory takes in and gives out, added up"),
    // HCCL; docs/hccl.md says where each figure comes from.
    time("hccl_launch_time", 128, "For the host to issue a call of HCCL"),
    time("hccl_aiv_launch_time", 30, "The same when the vector cores issue the steps"),
    time("hccl_start_time", 30, "For an NPU to take up a call that the host issued"),
    time("hccl_step_time", 40, "For the flags before and after a step inside a node"),
    time("hccl_rdma_step_time", 60, "The same between nodes"),
    rate("hccl_copy_rate", 668, "What an NPU copies into, or out of, its staging buffer"),
    share("hccs_efficiency", 0.746, "Of an HCCS link's rate, left for payload while one direction is busy"),
    share("hccs_duplex_share", 0.928, "Of that, left while NPUs send and receive at once"),
    share("hccs_reduce_share", 0.94, "Of either, left while the DMA engine adds as it writes"),
});

}  // namespace

std::span<const ConstantInfo> known_constants() { return constants; }

const ConstantInfo& constant_named(std::string_view name, const Location& where) {
  return row_named(constants, name, "constant", where);
}

double parse_constant(const ConstantInfo& constant, std::string_view text, const Location& where) {
  if (constant.dimension == Dimension::time) return parse_time(text, where).value();
  if (constant.dimension == Dimension::rate) return parse_rate(text, where).value();
  const double value = parse_positive(text, constant.name, where);
  if (constant.dimension == Dimension::share && value > 1)
    throw InputError{where, fmt::format("{} is a share, so it can't be above 1", constant.name)};
  return value;
}

std::string constant_text(const ConstantInfo& constant, double value) {
  if (constant.dimension == Dimension::time) return exact_text(Duration{value});
  return constant.dimension == Dimension::rate ? exact_text(Bandwidth{value}) : fmt::format("{}", value);
}

double value_of_constant(const Topology& topology, std::string_view name) {
  const auto own = topology.constants.find(name);
  return own != topology.constants.end() ? own->second.value : constant_named(name).assumed;
}

}  // namespace collsim
