# A textbook network, not a product: the defaults are round numbers. Rank r hangs on leaf r / ranks_per_leaf, each
# leaf has one link to each spine, and all links are alike. Sends have no fixed cost, and reducing is free.
name: fat-tree
description: Ranks on a two-tier fat tree of equal links, with no other costs
extends: torus

parameters:
  leaves: {default: 16, description: "Leaf switches; 1 puts every rank on one switch"}
  ranks_per_leaf: {default: 16, description: Ranks on each leaf}
  spines: {default: 16, description: "Spine switches; fewer than ranks_per_leaf oversubscribes the tree"}

fabric:
  shape: leaf-spine
  leaves: $leaves
  ports_per_leaf: $ranks_per_leaf
  spines: $spines
  bandwidth: $bandwidth
  latency: $latency
