# The widths are the public model definition's, as in the Llama 3.1 recipes of github.com/NVIDIA/dgxc-benchmarking.
# The length of the training is nominal.
model: llama-3.1-405b
description: Meta's Llama 3.1 with 405 billion parameters
layers: 126
hidden: 16384
ffn_hidden: 53248
heads: 128
kv_heads: 8
vocab: 128256
seq_len: 8192
gated_mlp: true
tokens: 15.6T
global_batch: 2048  # 16 million tokens (nominal).
