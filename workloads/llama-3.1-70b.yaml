# The widths are the public model definition's, as in the Llama 3.1 recipes of github.com/NVIDIA/dgxc-benchmarking.
# The length of the training is nominal.
model: llama-3.1-70b
description: Meta's Llama 3.1 with 70 billion parameters
layers: 80
hidden: 8192
ffn_hidden: 28672
heads: 64
kv_heads: 8
vocab: 128256
seq_len: 8192
gated_mlp: true
tokens: 15T
