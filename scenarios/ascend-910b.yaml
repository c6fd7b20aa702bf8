# Huawei Atlas 800T A2: 8 Ascend 910B NPUs in a full mesh, with no switch. The NPUs are named gpu0 to gpu7, as in every
# scenario. What it keeps from generic-machine is assumed.
#
# Sources: [1] Huawei's Atlas 800T A2 specification, in a third party's copy. [2] arthurchiao.github.io, the posts
# gpu-data-sheets and gpu-advanced-notes-2-zh. [3] Profiler traces of a 910B3 node, github.com/zzudongxiang/ascend.cl.
# [4] The HCCL user guide, github.com/hicann/hccl. [5] NCCL 2.30, src/graph/topo.h.
name: ascend-910b
description: Huawei Atlas 800T A2, with 8 Ascend 910B NPUs in a full HCCS mesh and a 200 Gb/s RoCE port on each
extends: generic-machine

parameters:
  gpu_memory: 64GB  # [1]

  # The quoted 56 GB/s adds both directions [2]. One flag write to a peer takes 0.7 us [3].
  hccs_speed: {default: 28GB/s, description: Of the link between two NPUs}
  hccs_latency: {default: 0.7us, description: Of the link between two NPUs}
  pcie_speed: 31.5GB/s  # PCIe 4.0 x16 [1], at its nominal rate.
  socket_speed: 6GB/s  # What NCCL counts on between ARM sockets [5].

  # Each NPU has its own RoCE port [1, 2], and NPUs of equal index meet in Ethernet switches [4].
  nic_speed: 200Gb/s
  fabric: roce
  nic_latency: 1us  # Assumed.
  spine_latency: 0.5us  # Assumed.

  alpha: 1.4us  # Assumed: a flag write of 0.7 us [3] comes before each transfer, and another after it [4].
  reduce_rate: 2000GB/s  # 0.5 ps a byte, derived from how much slower the mesh is when it adds than when it copies [3].

library: hccl

node:
  pcie_switches:
  cpus: 4  # `npu-smi info -t topo` on a 910B3 node gives each pair of NPUs its own range of cores.
  links:
    scale_up: {between: [gpu, gpu], kind: hccs, bandwidth: $hccs_speed, latency: $hccs_latency}
    gpus: {over: cpu}
    # The port is on the NPU's own chip, so this link adds no limit and no delay.
    nics: {over: gpu, kind: plain, bandwidth: $nic_speed, latency: 0}
    pcie_switches:

gpu:  # The efficiencies are left as assumed.
  gpu_tflops: 313  # Of a 910B3 [1].
  fp8_speedup: 1
  multiprocessors: 20  # Nominal.
  memory_bandwidth: 1600GB/s  # [1]

# Fitted to measurements by collsim-fit; see docs/hccl.md.
constants:
  hccl_launch_time: 132us
  hccl_start_time: 35.8us
  hccl_copy_rate: 637GB/s
  hccs_efficiency: 0.758
  hccs_duplex_share: 0.911
  hccs_reduce_share: 0.94

likely:
  - {span: one-domain, from: 1B, most_ranks: 8, low: 0.79, high: 1.64}
  - {span: one-domain, from: 256KiB, most_ranks: 8, low: 0.79, high: 1.18}
  - {span: one-domain, from: 64MiB, most_ranks: 8, low: 0.97, high: 1.04}
