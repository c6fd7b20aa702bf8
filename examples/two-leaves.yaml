# Four ranks on two switches, in the explicit form. Try: collsim replay examples/two-leaves.yaml examples/traffic.csv
name: two-leaves
ranks: 4
switches: [left, right]
links:  # Full duplex: each direction has the whole bandwidth.
  - {between: [0, left], bandwidth: 400Gb/s, latency: 1us}
  - {between: [1, left], bandwidth: 400Gb/s, latency: 1us}
  - {between: [2, right], bandwidth: 400Gb/s, latency: 1us}
  - {between: [3, right], bandwidth: 400Gb/s, latency: 1us}
  - {between: [left, right], bandwidth: 25GB/s, latency: 2us, count: 2}  # Two cables, used as one.
cost: {alpha: 2us, reduce_rate: 500GB/s}
