# NVIDIA DGX H100, and clusters of it wired as a DGX SuperPOD. Rates are line rates, in one direction.
#
# Sources: [1] NVIDIA's published DGX H100 and H100 SXM specifications. [2] NVIDIA's DGX SuperPOD reference
# architecture. [3] NCCL 2.30, src/graph/topo.h. A figure marked "nominal" is the commonly quoted one, and one marked
# "assumed" is our estimate; neither was checked against a document or a machine.
name: dgx-h100
description: NVIDIA DGX H100, with 8 GPUs on 4 NVSwitches and a 400 Gb/s NIC for each GPU

parameters:
  nodes: {default: 1, description: "Machines; more than one get a rail-optimised fabric"}
  gpus_per_node: {default: 8, description: "GPUs of each node that take part, from the first"}
  gpu_memory: {default: 80GB, description: Memory of each GPU}  # [1]

  # 18 links of 25 GB/s make a GPU's 450 GB/s [1]. The latency is assumed.
  nvlink_speed: {default: 25GB/s, description: "Of one NVLink; a GPU has 18"}
  nvlink_latency: {default: 0.25us, description: From a GPU to an NVSwitch}
  # PCIe 5.0 x16, nominal. The latency is assumed.
  pcie_speed: {default: 63GB/s, description: Of each PCIe link}
  pcie_latency: {default: 0.15us, description: Of each PCIe link}
  # What NCCL counts on between Sapphire Rapids sockets [3]. The latency is assumed.
  socket_speed: {default: 22GB/s, description: Between the two CPUs}
  socket_latency: {default: 0.1us, description: Between the two CPUs}

  # 8 NDR InfiniBand ports [1], on switches of 64 ports that make a non-blocking tree [2].
  nics: {default: 8, description: "NICs in each node, spread evenly over its PCIe switches"}
  nic_speed: {default: 400Gb/s, description: From a NIC to its leaf}
  fabric: {default: infiniband, description: "infiniband, roce, efa or tcp"}
  radix: {default: 64, description: "Ports of a switch; a leaf has half of them down"}
  oversubscription: {default: 1, description: "A leaf's ports down for each port up, as 2 or 2:1"}
  sharp: {default: false, description: "Whether the network's switches multicast and sum, as InfiniBand's SHARP does"}
  # Assumed: it makes 1.6 us from GPU to GPU on one leaf, where a small RDMA write takes a nominal 1 to 2 us.
  nic_latency: {default: 0.5us, description: From a NIC to its leaf}
  # Assumed: 0.15 us in a switch, and 20 m of cable at 5 ns/m.
  spine_speed: {default: $nic_speed, description: Of a cable from a leaf to a spine}
  spine_latency: {default: 0.25us, description: From a leaf to a spine}
  core_speed: {default: $spine_speed, description: Of a cable above the spines}
  core_latency: {default: $spine_latency, description: Of each hop above the spines}

  routing: {default: destination, description: "destination, ecmp, adaptive or spray"}
  alpha: {default: 1us, description: Fixed cost of each send}  # Assumed.
  # Adding a byte reads two and writes one, in memory of 3350 GB/s (nominal).
  reduce_rate: {default: 1117GB/s, description: "How fast a GPU adds what it receives, or free"}

nodes: $nodes
node:
  gpus: 8
  gpus_used: $gpus_per_node
  nvswitches: 4  # [1]. How a GPU's links divide among them is nominal.
  nvswitches_reduce: true  # NVLS.
  pcie_switches: 8  # Each GPU shares one with its NIC, four to a socket (nominal).
  cpus: 2
  nics: $nics
  links:
    - {between: [gpu, nvswitch], count: [4, 5, 5, 4], kind: nvlink, bandwidth: $nvlink_speed, latency: $nvlink_latency}
    - {spread: gpu, over: pcie, kind: pcie, bandwidth: $pcie_speed, latency: $pcie_latency}
    - {spread: nic, over: pcie, kind: pcie, bandwidth: $pcie_speed, latency: $pcie_latency}
    - {spread: pcie, over: cpu, kind: pcie, bandwidth: $pcie_speed, latency: $pcie_latency}
    - {between: [cpu, cpu], kind: socket, bandwidth: $socket_speed, latency: $socket_latency}

fabric:
  shape: rail-optimised
  radix: $radix
  oversubscription: $oversubscription
  kind: $fabric
  reduces: $sharp
  bandwidth: $nic_speed
  latency: $nic_latency
  uplinks:
    - {bandwidth: $spine_speed, latency: $spine_latency}
    - {bandwidth: $core_speed, latency: $core_latency}

cost: {alpha: $alpha, reduce_rate: $reduce_rate}
routing: $routing
gpu_memory: $gpu_memory
