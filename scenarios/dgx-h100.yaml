# NVIDIA DGX H100, and clusters of it wired as a DGX SuperPOD. From generic-machine it keeps 80 GB a GPU and 8 NDR
# InfiniBand ports [1], switches of 64 ports in a non-blocking tree [2], PCIe 5.0 and its layout (nominal), and the
# latencies and alpha (assumed).
#
# Sources: [1] NVIDIA's published DGX H100 and H100 SXM specifications. [2] NVIDIA's DGX SuperPOD reference
# architecture. [3] NCCL 2.30, src/graph/topo.h.
name: dgx-h100
description: NVIDIA DGX H100, with 8 GPUs on 4 NVSwitches and a 400 Gb/s NIC for each GPU
extends: generic-machine

parameters:
  nvlink_speed: {default: 25GB/s, description: Of one NVLink}  # 18 make a GPU's 450 GB/s [1].
  nvlink_latency: {default: 0.25us, description: Of one NVLink}  # Assumed.
  socket_speed: 22GB/s  # What NCCL counts on between Sapphire Rapids sockets [3].
  reduce_rate: 1117GB/s  # Memory of 3350 GB/s [1].

library: nccl
compute_capability: 9.0
cpu_vendor: intel

node:
  nvswitches: 4  # [1]. How a GPU's links divide among them is nominal.
  nvswitches_reduce: true  # NVLS.
  links:
    scale_up:
      {between: [gpu, nvswitch], count: [4, 5, 5, 4], kind: nvlink, bandwidth: $nvlink_speed, latency: $nvlink_latency}

gpu:
  gpu_tflops: 989.4  # Nominal, as are the next two.
  fp8_speedup: 2
  multiprocessors: 132
  memory_bandwidth: 3350GB/s  # [1]
  # Fitted to training steps by collsim-fit-steps, and shared in the same way as the constants; see docs/planning.md.
  matmul_efficiency: 0.719
  fp8_efficiency: 0.781
  attention_efficiency: 0.588
  memory_efficiency: 0.729
  stock_attention_efficiency: 0.273
  stock_memory_efficiency: 0.38
  speed_spread: 0.0104
  matmul_tail: 0.254
  overlap_cost: 0.161
  tensor_overlap_cost: 0.371

# Fitted to measurements by collsim-fit; see docs/accuracy.md. A machine that extends this one shares those that it does
# not give itself, and was fitted with it. `launch_time` is left as assumed: it depends on the host more than on the GPU.
constants:
  kernel_time: 4.68us
  ll_overhead: 0.293us
  ll128_overhead: 2.03us
  simple_overhead: 1.67us
  fence_time: 2.86us
  ll_rate: 15.4GB/s
  ll128_rate: 17.6GB/s
  simple_rate: 23.4GB/s
  p2p_rate: 21.5GB/s
  copy_rate: 25.5GB/s
  nvlink_efficiency: 0.852
  nvls_rate: 7.02GB/s
  nvls_copy_rate: 23GB/s
  nvls_network_rate: 3.01GB/s
  nvls_latency: 3.49us
  nvls_efficiency: 0.743
  peer_launch_time: 0.435us
  nvls_network_share: 0.895
  p2p_fence_time: 2.99us
  incast_share: 0.9
  nic_efficiency: 0.975
  efa_efficiency: 0.93
  proxy_start: 5.91us
  post_overhead: 3.33us
  proxy_latency: 1.27us
  roce_latency: 1.93us
  efa_latency: 21.7us
  ll_network_rate: 2.85GB/s

likely:
  - {span: one-domain, from: 1B, most_ranks: 8, low: 0.88, high: 1.24}
  - {span: one-domain, from: 256KiB, most_ranks: 8, low: 0.95, high: 1.91}
  - {span: one-domain, from: 64MiB, most_ranks: 8, low: 0.95, high: 1.04}
  - {span: network, from: 1B, most_ranks: 80, low: 0.77, high: 1.28}
  - {span: network, from: 256KiB, most_ranks: 80, low: 0.93, high: 1.34}
  - {span: network, from: 64MiB, most_ranks: 80, low: 0.93, high: 1.1}
