# A slice in the style of Google's TPU v4: each chip has six links, to its neighbours on a 3-D torus. The figures are
# nominal: commonly quoted, and not checked against a document or a machine. The latency and alpha are assumed.
name: tpu-torus
description: A TPU-style 3-D torus of 64 chips, with six links of 50 GB/s on each
extends: torus

parameters:
  dimensions: 4x4x4
  gpu_memory: {default: 32GB, description: Memory of each chip}
  alpha: {default: 1us, description: Fixed cost of each send}
  # Adding a byte reads two and writes one, in memory of 1200 GB/s.
  reduce_rate: {default: 400GB/s, description: "How fast a chip adds what it receives, or free"}

cost: {alpha: $alpha, reduce_rate: $reduce_rate}
gpu_memory: $gpu_memory
