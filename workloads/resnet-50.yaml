# Plain data parallel, as PyTorch's DistributedDataParallel runs it with mixed precision. All figures are nominal.
model: resnet-50
description: ResNet-50 on ImageNet, at 224 x 224
parameters: 25.6M
forward_flops: 8.2G  # 4.1 billion multiply-adds.
activations: 11.1M
bucket: 25MiB
dtype: fp16
fp32_gradients: true
micro_batch: 256
tokens: 115.3M  # 90 epochs of 1,281,167 images.
