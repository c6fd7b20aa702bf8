fabric: {shape: torus, dimensions: 3x2, bandwidth: 1GB/s, latency: 0}
