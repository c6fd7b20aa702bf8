# A textbook network, not a product: the defaults are round numbers. Sends have no fixed cost, and reducing is free. The
# other textbook networks take their links from here.
name: torus
description: Ranks on a torus of any dimension, with equal links and no other costs

parameters:
  dimensions: {default: 4x4, description: "The size of each, such as 4x4x2; the first varies fastest"}
  bandwidth: {default: 50GB/s, description: "Of a link, each way"}
  latency: {default: 1us, description: Of a link}
  routing: {default: destination, description: "destination, ecmp, adaptive or spray"}

fabric: {shape: torus, dimensions: $dimensions, bandwidth: $bandwidth, latency: $latency}
routing: $routing
