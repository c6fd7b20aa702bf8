# What all the machines have in common: extend it to describe your own. It is no product, and every figure in it is
# assumed. Rates are line rates, in one direction.
#
# In the files that extend it, a figure marked "nominal" is the commonly quoted one, and one marked "assumed" is our
# estimate; neither was checked against a document or a machine.
name: generic-machine
description: A template for machines, with 8 GPUs that each share a PCIe switch with a NIC, on two CPUs

parameters:
  nodes: {default: 1, description: "Machines; more than one get a rail-optimised fabric"}
  gpus_per_node: {default: 8, description: "GPUs of each node that take part, from the first"}
  gpu_memory: {default: 80GB, description: Memory of each GPU}

  pcie_speed: {default: 63GB/s, description: Of each PCIe link}  # PCIe 5.0 x16, nominal.
  pcie_latency: {default: 0.15us, description: Of each PCIe link}
  socket_speed: {default: 20GB/s, description: Between two CPUs}
  socket_latency: {default: 0.1us, description: Between two CPUs}

  nics: {default: 8, description: "NICs in each node, spread evenly over it"}
  nic_speed: {default: 400Gb/s, description: From a NIC to its leaf}
  # It makes 1.6 us from GPU to GPU on one leaf, where a small RDMA write takes a nominal 1 to 2 us.
  nic_latency: {default: 0.5us, description: From a NIC to its leaf}
  fabric: {default: infiniband, description: "infiniband, roce, efa or tcp"}
  radix: {default: 64, description: "Ports of a switch; a leaf has up to half of them down"}
  oversubscription: {default: 1, description: "A leaf's bandwidth down for each unit up, as 2 or 2:1"}
  sharp: {default: false, description: "Whether the network's switches multicast and sum, as InfiniBand's SHARP does"}
  spine_speed: {default: $nic_speed, description: Of a cable from a leaf to a spine}
  # 0.15 us in a switch, and 20 m of cable at 5 ns/m.
  spine_latency: {default: 0.25us, description: From a leaf to a spine}
  core_speed: {default: $spine_speed, description: Of a cable above the spines}
  core_latency: {default: $spine_latency, description: Of each hop above the spines}

  routing: {default: destination, description: "destination, ecmp, adaptive or spray"}
  alpha: {default: 1us, description: Fixed cost of each send}
  # Adding a byte reads two and writes one, so this is a third of the memory's bandwidth.
  reduce_rate: {default: 1000GB/s, description: "How fast a GPU adds what it receives, or free"}

nodes: $nodes
node:
  gpus: 8
  gpus_used: $gpus_per_node
  pcie_switches: [4, 8]  # With up to 4 NICs, two GPUs share a switch.
  cpus: 2
  nics: $nics
  links:
    scale_up:  # None here.
    gpus: {spread: gpu, over: pcie, kind: pcie, bandwidth: $pcie_speed, latency: $pcie_latency}
    nics: {spread: nic, over: pcie, kind: pcie, bandwidth: $pcie_speed, latency: $pcie_latency}
    pcie_switches: {spread: pcie, over: cpu, kind: pcie, bandwidth: $pcie_speed, latency: $pcie_latency}
    sockets: {between: [cpu, cpu], kind: socket, bandwidth: $socket_speed, latency: $socket_latency}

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
