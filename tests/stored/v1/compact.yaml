# As a person would type it, with no version: 4 nodes in 2 racks, on 2 rails.
description: Every part of the compact form
parameters:
  nodes: 4
  nic_speed: {default: 200Gb/s, description: From a NIC to its leaf}
nodes: $nodes
node:
  gpus: 4
  gpus_used: 2
  pcie_switches: [1, 2]
  cpus: 1
  nics: 2
  links:
    mesh: {between: [gpu, gpu], count: 3, kind: nvlink, bandwidth: 25GB/s, latency: 0.3us}
    tree:
      - &pcie {between: [gpu, pcie], kind: pcie, bandwidth: 32GB/s, latency: 0.2us}
      - {<<: *pcie, between: [pcie, cpu]}
      - {spread: nic, over: pcie, kind: pcie, bandwidth: 32GB/s, latency: 0.2us}
rack: {nodes: 2, nvswitches: 1, nvswitches_reduce: yes, count: 2, bandwidth: 50GB/s, latency: 0.25us}
fabric:
  shape: rail-optimised
  radix: 8
  oversubscription: "2:1"
  kind: roce
  bandwidth: $nic_speed
  latency: 0.5us
  uplinks: [{latency: 1us}]
cut: [[node0/gpu0, node0/gpu1]]
