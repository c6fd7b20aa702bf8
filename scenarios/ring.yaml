name: ring
description: Ranks in a ring of equal links, with no other costs
extends: torus

parameters:
  ranks: {default: 8, description: How many there are}

ranks: $ranks
fabric: {shape: ring, bandwidth: $bandwidth, latency: $latency}
