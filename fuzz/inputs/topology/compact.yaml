parameters:
  nodes: 3
  speed: {default: 200Gb/s, description: Of a NIC}
  other: $speed
nodes: $nodes
node:
  gpus: 2
  gpus_used: 2
  nvswitches: 2
  pcie_switches: [1, 2]
  cpus: 1
  nics: 2
  links:
    - {between: [gpu, nvswitch], count: [4, 5], kind: nvlink, bandwidth: 25GB/s, latency: 0.3us}
    - {spread: gpu, over: pcie, bandwidth: $other, latency: 0}
    - {spread: nic, over: pcie, bandwidth: $other, latency: 0}
fabric: {shape: rail-optimised, radix: 4, oversubscription: "2:1", bandwidth: $speed, latency: 1us, uplinks: [{latency: 2us}]}
