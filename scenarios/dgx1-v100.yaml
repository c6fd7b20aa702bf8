# NVIDIA DGX-1 with V100 GPUs. Each has 6 NVLinks of 25 GB/s, in a hybrid cube-mesh with no switch [1]. GPUs that have
# no link between them talk through a third.
#
# Sources: [1] NVIDIA's published DGX-1 V100 design, with the GPUs numbered as in `nvidia-smi topo -m`. [2] NCCL 2.30,
# src/graph/topo.h.
name: dgx1-v100
description: NVIDIA DGX-1, with 8 V100 GPUs in a hybrid cube-mesh of NVLinks and 4 NICs of 100 Gb/s
extends: dgx-a100

parameters:
  gpu_memory: 32GB  # Nominal; some have 16.
  pcie_speed: 15.75GB/s  # PCIe 3.0 x16, nominal.
  socket_speed: 6GB/s  # What NCCL counts on between Broadwell sockets [2].
  nics: 4  # [1]
  nic_speed: 100Gb/s  # EDR InfiniBand, on switches of 36 ports (nominal).
  radix: 36
  reduce_rate: 300GB/s  # Memory of 900 GB/s (nominal).

compute_capability: 7.0
cpu_vendor: intel
pcie_switches_per_cpu:

node:
  nvswitches:
  pcie_switches: 4  # Each has two GPUs and a NIC [1].
  links:
    scale_up:
      - &nvlink {between: [gpu0, gpu1], kind: nvlink, bandwidth: $nvlink_speed, latency: $nvlink_latency}
      - {<<: *nvlink, between: [gpu0, gpu2]}
      - {<<: *nvlink, between: [gpu0, gpu3], count: 2}
      - {<<: *nvlink, between: [gpu0, gpu4], count: 2}
      - {<<: *nvlink, between: [gpu1, gpu2], count: 2}
      - {<<: *nvlink, between: [gpu1, gpu3]}
      - {<<: *nvlink, between: [gpu1, gpu5], count: 2}
      - {<<: *nvlink, between: [gpu2, gpu3], count: 2}
      - {<<: *nvlink, between: [gpu2, gpu6]}
      - {<<: *nvlink, between: [gpu3, gpu7]}
      - {<<: *nvlink, between: [gpu4, gpu5]}
      - {<<: *nvlink, between: [gpu4, gpu6]}
      - {<<: *nvlink, between: [gpu4, gpu7], count: 2}
      - {<<: *nvlink, between: [gpu5, gpu6], count: 2}
      - {<<: *nvlink, between: [gpu5, gpu7]}
      - {<<: *nvlink, between: [gpu6, gpu7], count: 2}

gpu:  # Nominal. The efficiencies are assumed to be an A100's.
  gpu_tflops: 125
  multiprocessors: 80
  memory_bandwidth: 900GB/s

# Fitted to measurements by collsim-fit; the rest are shared with dgx-a100.
constants:
  nvlink_efficiency: 0.929
  ll128_rate: 6.6GB/s
  # Assumed. With the A100's, runs that the fit does not use came out up to three times too slow.
  fence_time: 2us
  copy_rate: 35GB/s

likely:
  - {span: one-domain, from: 1B, most_ranks: 8, low: 0.84, high: 1.23}
  - {span: one-domain, from: 256KiB, most_ranks: 8, low: 0.89, high: 1.34}
  - {span: one-domain, from: 64MiB, most_ranks: 8, low: 0.95, high: 1.07}
