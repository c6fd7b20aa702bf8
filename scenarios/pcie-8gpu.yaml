# A common sort of server, not one product: every figure is assumed but for [1] NCCL 2.30, src/graph/topo.h.
name: pcie-8gpu
description: A server with 8 GPUs on PCIe 4.0 alone, two to a switch, and one 100 Gb/s NIC
extends: generic-machine

parameters:
  pcie_speed: 31.5GB/s  # PCIe 4.0 x16, nominal.
  socket_speed: 16GB/s  # What NCCL counts on between AMD sockets [1].
  nics: 1
  nic_speed: 100Gb/s
  fabric: roce
  reduce_rate: 645GB/s  # Memory of 1935 GB/s, as on an A100 PCIe card (nominal).

library: nccl
compute_capability: 8.0
cpu_vendor: amd

node:
  pcie_switches: 4
