# A DGX H100 with more and faster memory. Source: [1] NVIDIA's published H200 SXM specifications.
name: dgx-h200
description: NVIDIA DGX H200, which is a DGX H100 with 141 GB of faster memory on each GPU
extends: dgx-h100

parameters:
  gpu_memory: 141GB  # [1]
  reduce_rate: 1600GB/s  # Memory of 4800 GB/s [1].

likely:
  - {span: one-domain, from: 1B, most_ranks: 8, low: 0.71, high: 1.42}
  - {span: one-domain, from: 256KiB, most_ranks: 8, low: 0.86, high: 1.32}
  - {span: one-domain, from: 64MiB, most_ranks: 8, low: 0.92, high: 1.08}
  - {span: network, from: 1B, most_ranks: 16, low: 0.81, high: 1.33}
  - {span: network, from: 256KiB, most_ranks: 16, low: 0.78, high: 1.27}
  - {span: network, from: 64MiB, most_ranks: 16, low: 0.91, high: 1.15}
