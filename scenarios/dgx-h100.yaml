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
  kernel_time: 5.8us
  launch_time: 6.07us
  ll_overhead: 0.242us
  ll128_overhead: 2.4us
  simple_overhead: 1.87us
  fence_time: 4.86us
  ll_rate: 15.3GB/s
  ll128_rate: 20.7GB/s
  simple_rate: 22.3GB/s
  p2p_rate: 19.5GB/s
  copy_rate: 41.2GB/s
  nvlink_efficiency: 0.822
  nvls_rate: 8.98GB/s
  nvls_copy_rate: 29GB/s
  nvls_network_rate: 3.6GB/s
  nvls_latency: 3.47us
  nvls_efficiency: 0.707
  peer_launch_time: 0.456us
  nic_efficiency: 0.963
  proxy_start: 6.13us
  post_overhead: 3.72us
  proxy_latency: 1.34us
  roce_latency: 1.97us
  efa_latency: 22.2us
  ll_network_rate: 3.42GB/s
