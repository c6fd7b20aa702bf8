# The shape is nominal. The length of its training is not published, so the sequence and the tokens are assumed.
model: mixtral-8x22b
description: Mistral's Mixtral 8x22b, which sends each token to 2 of 8 experts
layers: 56
hidden: 6144
ffn_hidden: 16384
heads: 48
kv_heads: 8
vocab: 32000
seq_len: 4096
gated_mlp: true
experts: 8
experts_per_token: 2
tokens: 1T
