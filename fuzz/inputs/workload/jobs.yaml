placement: spread
tp: 2
jobs:
  - {model: mixtral-8x7b, gpus: 8, sharding: hybrid, ep: 2, tokens: 1T, ranks: [0-7]}
  - {layers: 4, hidden: 64, heads: 4, pp: 2, stage_layers: [1, 3], layer_forward: 1ms}
  - {parameters: 25M, forward_flops: 8G, activations: 1M, bucket: 1M}
