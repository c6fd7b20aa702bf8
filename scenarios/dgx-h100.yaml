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
  kernel_time: 5.08us
  launch_time: 6.07us
  ll_overhead: 0.288us
  ll128_overhead: 2.32us
  simple_overhead: 1.34us
  fence_time: 4.36us
  ll_rate: 15.5GB/s
  ll128_rate: 18.6GB/s
  simple_rate: 23.1GB/s
  p2p_rate: 22GB/s
  copy_rate: 26.5GB/s
  nvlink_efficiency: 0.841
  nvls_rate: 7.08GB/s
  nvls_copy_rate: 29.7GB/s
  nvls_network_rate: 2.71GB/s
  nvls_latency: 4.08us
  nvls_efficiency: 0.749
  peer_launch_time: 0.433us
  nvls_network_share: 0.895
  p2p_fence_time: 2.91us
  incast_share: 0.91
  nic_efficiency: 0.976
  proxy_start: 5.21us
  post_overhead: 3.55us
  proxy_latency: 1.23us
  roce_latency: 2.22us
  efa_latency: 22.2us
  ll_network_rate: 2.93GB/s

likely:
  - {span: one-domain, from: 1B, most_ranks: 8, low: 0.77, high: 1.06}
  - {span: one-domain, from: 256KiB, most_ranks: 8, low: 0.9, high: 1.92}
  - {span: one-domain, from: 64MiB, most_ranks: 8, low: 0.96, high: 1.03}
  - {span: network, from: 1B, most_ranks: 80, low: 0.79, high: 1.25}
  - {span: network, from: 256KiB, most_ranks: 80, low: 0.92, high: 1.27}
  - {span: network, from: 64MiB, most_ranks: 80, low: 0.94, high: 1.12}
