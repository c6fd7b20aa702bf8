# One scalable unit of NVIDIA's DGX SuperPOD reference architecture: 32 nodes on 8 leaves, one for each rail, under
# 4 spines. A real SuperPOD of up to four units gives one node's place to fabric management: for that, set nodes=31.
name: superpod-h100
description: NVIDIA DGX SuperPOD, with 32 DGX H100 nodes (256 GPUs) on rail-optimised InfiniBand
extends: dgx-h100

parameters:
  nodes: 32
