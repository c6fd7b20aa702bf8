# A textbook network, not a product: the figures are round numbers. docs/congestion.md uses it.
name: shared-fabric
description: A 2:1 fat tree of 64 ranks with ECMP, for studies of jobs that share it
extends: fat-tree
parameters:
  leaves: 8
  ranks_per_leaf: 8
  spines: 4
  routing: ecmp
cost: {alpha: 2us, reduce_rate: 500GB/s}
