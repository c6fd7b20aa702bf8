name: full-mesh
description: Ranks with an equal link between every two, and no other costs
extends: ring

fabric: {shape: full-mesh, bandwidth: $bandwidth, latency: $latency}
