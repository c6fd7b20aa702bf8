# NVIDIA DGX A100 with 80 GB GPUs [1].
#
# The real machine has 4 PCIe switches, each with two GPUs and two NICs (nominal). Here each half of a switch is a switch
# of its own, so that a GPU keeps to one NIC. A pair of GPUs thus has two links to its CPU, where it really has one.
#
# Sources: [1] NVIDIA's published DGX A100 and A100 SXM specifications. [2] NCCL 2.30, src/graph/topo.h.
name: dgx-a100
description: NVIDIA DGX A100, with 8 GPUs on 6 NVSwitches and a 200 Gb/s NIC for each GPU
extends: dgx-h100

parameters:
  pcie_speed: 31.5GB/s  # PCIe 4.0 x16, nominal.
  socket_speed: 16GB/s  # What NCCL counts on between AMD sockets [2].
  nic_speed: 200Gb/s  # HDR InfiniBand, on switches of 40 ports (nominal).
  radix: 40
  reduce_rate: 680GB/s  # Memory of 2039 GB/s [1].

compute_capability: 8.0
cpu_vendor: amd
pcie_switches_per_cpu: 2  # NCCL sees the real switches.

node:
  nvswitches: 6  # With 2 links of 25 GB/s to each, a GPU has 300 GB/s [1].
  nvswitches_reduce: false
  links:
    scale_up: {count: 2}

gpu:
  gpu_tflops: 312  # [1]
  fp8_speedup: 1
  multiprocessors: 108  # Nominal.
  memory_bandwidth: 2039GB/s  # [1]
  # Fitted by collsim-fit-steps; the rest are shared with dgx-h100.
  matmul_efficiency: 0.825
  stock_attention_efficiency: 0.332

# Fitted to measurements by collsim-fit; the rest are shared with dgx-h100.
constants:
  kernel_time: 7.13us
  launch_time: 4.07us
  ll_overhead: 0.288us
  fence_time: 8.94us
  ll_rate: 5.58GB/s
  ll128_rate: 10.6GB/s
  p2p_rate: 15.6GB/s
  copy_rate: 12.9GB/s
  nvlink_efficiency: 0.79
  channel_launch_time: 1.76us
  efa_latency: 66.2us

likely:
  - {span: one-domain, from: 1B, most_ranks: 8, low: 0.83, high: 1.63}
  - {span: one-domain, from: 256KiB, most_ranks: 8, low: 0.86, high: 1.26}
  - {span: one-domain, from: 64MiB, most_ranks: 8, low: 0.93, high: 1.09}
  - {span: network, from: 1B, most_ranks: 32, low: 0.76, high: 1.28}
  - {span: network, from: 256KiB, most_ranks: 32, low: 0.81, high: 1.28}
  - {span: network, from: 64MiB, most_ranks: 32, low: 0.94, high: 1.22}
