# The widths are the public model definition's, as in the Llama 3.1 recipes of github.com/NVIDIA/dgxc-benchmarking.
# The length of the training is nominal.
model: llama-3.1-8b
description: Meta's Llama 3.1 with 8 billion parameters
layers: 32
hidden: 4096
ffn_hidden: 14336
heads: 32
kv_heads: 8
vocab: 128256
seq_len: 8192
gated_mlp: true
tokens: 15T
