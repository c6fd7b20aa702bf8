# Two jobs that share a cluster of 64 nodes:
#   collsim plan dgx-h100 examples/two-jobs.yaml --set nodes=64 --set oversubscription=4
placement: random
tp: 1
pp: 1
jobs:
  - {model: llama-3.1-8b, gpus: 256, sharding: full, global_batch: 256}
  - {model: mixtral-8x7b, gpus: 256, sharding: full, ep: 8, global_batch: 256}
