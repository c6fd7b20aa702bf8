# One of two offers that docs/buying.md compares: 512 H100s on non-blocking InfiniBand.
name: h100-infiniband
extends: dgx-h100
parameters: {nodes: 64}
