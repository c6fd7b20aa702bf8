# The shape is nominal. The length of its training is not published, so the sequence and the tokens are assumed.
model: mixtral-8x7b
description: Mistral's Mixtral 8x7b, which sends each token to 2 of 8 experts
layers: 32
hidden: 4096
ffn_hidden: 14336
heads: 32
kv_heads: 8
vocab: 32000
seq_len: 4096
gated_mlp: true
experts: 8
experts_per_token: 2
tokens: 1T
