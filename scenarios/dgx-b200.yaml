# NVIDIA DGX B200. Its PCIe tree and its 8 NICs of 400 Gb/s are a DGX H100's (nominal).
#
# Sources: [1] NVIDIA's published DGX B200 specifications. [2] NCCL 2.30, src/graph/topo.h.
name: dgx-b200
description: NVIDIA DGX B200, with 8 GPUs on 2 NVSwitches and a 400 Gb/s NIC for each GPU
extends: dgx-h100

parameters:
  gpu_memory: 180GB  # Nominal.
  nvlink_speed: 50GB/s  # 18 make a GPU's 900 GB/s [1].
  socket_speed: 40GB/s  # What NCCL counts on between Emerald Rapids sockets [2].
  reduce_rate: 2667GB/s  # Memory of 8000 GB/s [1].

compute_capability: 10.0

node:
  nvswitches: 2  # Nominal.
  links:
    scale_up: {count: 9}

gpu:  # The efficiencies are assumed to be an H100's.
  gpu_tflops: 2250  # [1]
  multiprocessors: 148  # Nominal.
  memory_bandwidth: 8000GB/s  # [1]

# Fitted to measurements by collsim-fit; the rest are shared with dgx-h100.
constants:
  kernel_time: 7.82us
  ll_overhead: 0.666us
  fence_time: 8.18us
  ll_rate: 13.2GB/s
  ll128_rate: 23.5GB/s
  simple_rate: 24.7GB/s
  p2p_rate: 23.7GB/s
  copy_rate: 36.8GB/s
  nvlink_efficiency: 0.773
  nvls_network_rate: 1.5GB/s
  nvls_latency: 6.45us
  nvls_efficiency: 0.719

likely:
  - {span: one-domain, from: 1B, most_ranks: 8, low: 0.84, high: 1.23}
  - {span: one-domain, from: 256KiB, most_ranks: 8, low: 0.89, high: 1.34}
  - {span: one-domain, from: 64MiB, most_ranks: 8, low: 0.95, high: 1.07}
  - {span: network, from: 1B, most_ranks: 512, low: 0.77, high: 1.28}
  - {span: network, from: 256KiB, most_ranks: 512, low: 0.83, high: 1.31}
  - {span: network, from: 64MiB, most_ranks: 512, low: 0.93, high: 1.12}
