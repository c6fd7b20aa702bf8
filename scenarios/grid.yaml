name: grid
description: Ranks on a grid of any dimension, which is a torus whose lines don't close
extends: torus

fabric: {shape: grid, dimensions: $dimensions, bandwidth: $bandwidth, latency: $latency}
