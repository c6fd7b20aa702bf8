# Huawei Atlas 800T A2: 8 Ascend 910B NPUs in a full mesh, with no switch. The NPUs are named gpu0 to gpu7, as in every
# scenario. Rates are line rates, in one direction.
#
# Sources: [1] Huawei's Atlas 800T A2 specification, in a third party's copy. [2] arthurchiao.github.io, the posts
# gpu-data-sheets and gpu-advanced-notes-2-zh. [3] Profiler traces of a 910B3 node, github.com/zzudongxiang/ascend.cl.
# [4] The HCCL user guide, github.com/hicann/hccl. [5] NCCL 2.30, src/graph/topo.h. A figure marked "assumed" is our
# estimate, and was not checked against a document or a machine.
name: ascend-910b
description: Huawei Atlas 800T A2, with 8 Ascend 910B NPUs in a full HCCS mesh and a 200 Gb/s RoCE port on each

parameters:
  nodes: {default: 1, description: "Machines; more than one get a rail-optimised fabric"}
  gpus_per_node: {default: 8, description: "NPUs of each node that take part, from the first"}
  gpu_memory: {default: 64GB, description: Memory of each NPU}  # [1]

  # The quoted 56 GB/s adds both directions [2]. One flag write to a peer takes 0.7 us [3].
  hccs_speed: {default: 28GB/s, description: Of the link between two NPUs}
  hccs_latency: {default: 0.7us, description: Of the link between two NPUs}
  # PCIe 4.0 x16 [1], at its nominal rate. The latency is assumed.
  pcie_speed: {default: 31.5GB/s, description: From an NPU to its CPU}
  pcie_latency: {default: 0.15us, description: From an NPU to its CPU}
  # What NCCL counts on between ARM sockets [5]. The latency is assumed.
  socket_speed: {default: 6GB/s, description: Between two CPUs}
  socket_latency: {default: 0.1us, description: Between two CPUs}

  # Each NPU has its own RoCE port [1, 2], and NPUs of equal index meet in Ethernet switches [4]. The switches' radix,
  # the oversubscription and the latencies are assumed.
  nics: {default: 8, description: "Network ports in each node, spread evenly over its NPUs"}
  nic_speed: {default: 200Gb/s, description: From a port to its leaf}
  fabric: {default: roce, description: "infiniband, roce, efa or tcp"}
  radix: {default: 64, description: "Ports of a switch; a leaf has half of them down"}
  oversubscription: {default: 1, description: "A leaf's ports down for each port up, as 2 or 2:1"}
  nic_latency: {default: 1us, description: From a port to its leaf}
  spine_speed: {default: $nic_speed, description: Of a cable from a leaf to a spine}
  spine_latency: {default: 0.5us, description: From a leaf to a spine}
  core_speed: {default: $spine_speed, description: Of a cable above the spines}
  core_latency: {default: $spine_latency, description: Of each hop above the spines}

  routing: {default: destination, description: "destination, ecmp, adaptive or spray"}
  # Assumed: a flag write of 0.7 us [3] comes before each transfer, and another after it [4].
  alpha: {default: 1.4us, description: Fixed cost of each send}
  # 0.5 ps a byte, derived from how much slower the mesh is when it adds than when it copies [3].
  reduce_rate: {default: 2000GB/s, description: "How fast an NPU adds what it receives, or free"}

nodes: $nodes
node:
  gpus: 8
  gpus_used: $gpus_per_node
  cpus: 4  # `npu-smi info -t topo` on a 910B3 node gives each pair of NPUs its own range of cores.
  nics: $nics
  links:
    - {between: [gpu, gpu], kind: hccs, bandwidth: $hccs_speed, latency: $hccs_latency}
    - {spread: gpu, over: cpu, kind: pcie, bandwidth: $pcie_speed, latency: $pcie_latency}
    - {between: [cpu, cpu], kind: socket, bandwidth: $socket_speed, latency: $socket_latency}
    # The port is on the NPU's own chip, so this link adds no limit and no delay.
    - {spread: nic, over: gpu, bandwidth: $nic_speed, latency: 0}

fabric:
  shape: rail-optimised
  radix: $radix
  oversubscription: $oversubscription
  kind: $fabric
  bandwidth: $nic_speed
  latency: $nic_latency
  uplinks:
    - {bandwidth: $spine_speed, latency: $spine_latency}
    - {bandwidth: $core_speed, latency: $core_latency}

cost: {alpha: $alpha, reduce_rate: $reduce_rate}
routing: $routing
gpu_memory: $gpu_memory
