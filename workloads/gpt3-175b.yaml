# The shape is that of the 175B model in arXiv:2205.05198, with Megatron-LM's vocabulary. The batch and the length of the
# training are nominal.
model: gpt3-175b
description: OpenAI's GPT-3 with 175 billion parameters
layers: 96
hidden: 12288
ffn_hidden: 49152
heads: 96
vocab: 51200
seq_len: 2048
global_batch: 1536
tokens: 300B
