# A DGX H100 with more and faster memory. Source: [1] NVIDIA's published H200 SXM specifications.
name: dgx-h200
description: NVIDIA DGX H200, which is a DGX H100 with 141 GB of faster memory on each GPU
extends: dgx-h100

parameters:
  gpu_memory: 141GB  # [1]
  reduce_rate: 1600GB/s  # Memory of 4800 GB/s [1].
