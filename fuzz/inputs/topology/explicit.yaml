name: listed
ranks: 3
devices:
  - {name: node0/gpu0, rank: 0, node: 0}
  - {name: node0/nic0, kind: nic, node: 0, cut: true}
  - {name: hub, reduces: true}
switches: [a, b]
links:
  - &fast {between: [0, a], bandwidth: 400Gb/s, latency: 1us, kind: nvlink}
  - {<<: *fast, between: [1, b], count: 2, health: 0.5}
  - {between: [2, hub], bandwidth: 25GB/s, latency: 0, cut: false}
striped: [[a, b]]
addresses: [2, 0, 1]
cost: {alpha: 2us, reduce_rate: 500GB/s}
routing: ecmp
gpu_memory: 80GB
compute_capability: 9.0
cpu_vendor: amd
likely: [{span: one-domain, from: 1K, most_ranks: 8, low: 0.9, high: 1.1}]
cut: ["2:hub@2ms"]
degrade: [0=0.5]
late: [1=5us]
slow: [2=0.7]
