version: 1
placement: spread
dtype: fp16
jobs:
  - {name: experts, model: tiny, description: A transformer, layers: 12, hidden: 1024, ffn_hidden: 512, heads: 16,
     kv_heads: 4, head_dim: 128, vocab: 32000, seq_len: 4096, gated_mlp: true, tied_embeddings: true, experts: 8,
     experts_per_token: 3, shared_ffn_hidden: 256, tp: 2, pp: 3, dp: 4, cp: 5, ep: 4, expert_tp: 2, virtual_stages: 2,
     micro_batch: 2, global_batch: 96, recompute: selective, sequence_parallel: true, sharding: hybrid, shard_size: 4,
     flash_attention: false, stage_layers: [1, 2, 2, 2, 2, 3], overlap: false, fp32_gradients: true,
     layer_forward: 1ms, layer_backward: 3ms, fused_kernels: false, tokens: 15T, gpus: 120, ranks: 0-119}
  - {name: totals, parameters: 25M, forward_flops: 8G, activations: 1M, bucket: 10MiB}
  - {model: llama-3.1-8b, tp: auto}
