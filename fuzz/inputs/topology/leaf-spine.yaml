fabric: {shape: leaf-spine, leaves: 2, ports_per_leaf: 2, spines: 2, bandwidth: 1GB/s, latency: 0}
