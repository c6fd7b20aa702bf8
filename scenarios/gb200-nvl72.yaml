# NVIDIA GB200 NVL72: a rack of 72 GPUs in one NVLink domain [1]. A node is a tray of 4 GPUs and 2 Grace CPUs, with a
# 400 Gb/s NIC for each GPU (nominal).
#
# The NICs hang on the CPUs, with no PCIe switch. Here a "PCIe switch" stands for the part of a Grace that joins one GPU
# to its NIC, so that each GPU keeps to its own.
#
# Sources: [1] NVIDIA's published GB200 NVL72 specifications. [2] NCCL 2.30, src/graph/topo.h.
name: gb200-nvl72
description: NVIDIA GB200 NVL72, a rack of 18 nodes of 4 GPUs in one NVLink domain
extends: dgx-b200

parameters:
  nodes: {default: 18, description: "Trays; more than a rack holds add racks and a rail-optimised fabric"}
  nodes_per_rack: {default: 18, description: Trays in one NVLink domain}
  gpus_per_node: 4
  gpu_memory: 186GB  # Nominal.
  nics: 4
  c2c_speed: {default: 225GB/s, description: From a GPU to its Grace}  # Half of a Grace's 450 GB/s (nominal).
  c2c_latency: {default: $pcie_latency, description: From a GPU to its Grace}  # Assumed.
  socket_speed: 6GB/s  # Assumed: what NCCL counts on between ARM sockets [2].

cpu_vendor: arm

node:
  gpus: 4
  nvswitches:
  pcie_switches: [2, 4]
  links:
    scale_up:
    gpus: &c2c {kind: plain, bandwidth: $c2c_speed, latency: $c2c_latency}
    pcie_switches: {<<: *c2c, latency: 0}

rack:
  nodes: $nodes_per_rack
  nvswitches: 18  # Each GPU has one link to each (nominal).
  nvswitches_reduce: true  # NVLS.
  bandwidth: $nvlink_speed
  latency: $nvlink_latency

gpu:
  gpu_tflops: 2500  # [1]

likely:
  - {span: one-domain, from: 1B, most_ranks: 72, low: 0.84, high: 1.23}
  - {span: one-domain, from: 256KiB, most_ranks: 72, low: 0.89, high: 1.34}
  - {span: one-domain, from: 64MiB, most_ranks: 72, low: 0.95, high: 1.07}
