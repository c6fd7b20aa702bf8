name: hypercube
description: Ranks on a hypercube, with a link between every two whose numbers differ in one bit
extends: torus

parameters:
  dimensions: {default: 4, description: "How many there are; d dimensions make 2^d ranks"}

fabric: {shape: hypercube, dimensions: $dimensions, bandwidth: $bandwidth, latency: $latency}
