# A DGX H100 with more and faster memory. Source: [1] NVIDIA's published H200 SXM specifications.
name: dgx-h200
description: NVIDIA DGX H200, which is a DGX H100 with 141 GB of faster memory on each GPU
extends: dgx-h100

parameters:
  gpu_memory: 141GB  # [1]
  reduce_rate: 1600GB/s  # Memory of 4800 GB/s [1].

gpu:
  memory_bandwidth: 4800GB/s  # [1]

likely:
  - {span: one-domain, from: 1B, most_ranks: 8, low: 0.84, high: 1.23}
  - {span: one-domain, from: 256KiB, most_ranks: 8, low: 0.89, high: 1.34}
  - {span: one-domain, from: 64MiB, most_ranks: 8, low: 0.95, high: 1.07}
  - {span: network, from: 1B, most_ranks: 16, low: 0.77, high: 1.28}
  - {span: network, from: 256KiB, most_ranks: 16, low: 0.83, high: 1.31}
  - {span: network, from: 64MiB, most_ranks: 16, low: 0.93, high: 1.12}
