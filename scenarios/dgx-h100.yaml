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

# Fitted to measurements by collsim-fit; see docs/accuracy.md. A machine that extends this one shares those that it does
# not give itself, and was fitted with it.
constants:
  kernel_time: 5.45us
  launch_time: 6.08us
  ll_overhead: 0.262us
  ll128_overhead: 2.22us
  simple_overhead: 1.08us
  fence_time: 6.07us
  ll_rate: 15GB/s
  ll128_rate: 17.9GB/s
  simple_rate: 22.8GB/s
  p2p_rate: 22GB/s
  copy_rate: 27.5GB/s
  nvlink_efficiency: 0.83
  nvls_rate: 7.49GB/s
  nvls_copy_rate: 30.2GB/s
  nvls_network_rate: 2.71GB/s
  nvls_latency: 4us
  nvls_efficiency: 0.747
  peer_launch_time: 0.441us
  nvls_network_share: 0.897
  p2p_fence_time: 3us
  incast_share: 0.92
  nic_efficiency: 0.971
  proxy_start: 5.79us
  post_overhead: 3.52us
  proxy_latency: 1.22us
  roce_latency: 2.51us
  efa_latency: 22.9us
  ll_network_rate: 3.3GB/s

likely:
  - {span: one-domain, from: 1B, most_ranks: 8, low: 0.77, high: 1.05}
  - {span: one-domain, from: 256KiB, most_ranks: 8, low: 0.88, high: 1.91}
  - {span: one-domain, from: 64MiB, most_ranks: 8, low: 0.95, high: 1.03}
  - {span: network, from: 1B, most_ranks: 80, low: 0.81, high: 1.33}
  - {span: network, from: 256KiB, most_ranks: 80, low: 0.92, high: 1.26}
  - {span: network, from: 64MiB, most_ranks: 80, low: 0.93, high: 1.12}
