# A server with 8 AMD Instinct MI300X GPUs in a full mesh, with no switch. Makers differ in the rest: the PCIe tree and
# the network are generic-machine's (assumed).
#
# Sources: [1] github.com/ROCm/rccl/issues/1210. [2] NCCL 2.30, src/graph/topo.h.
name: mi300x
description: 8 AMD MI300X GPUs in a full xGMI mesh, with a 400 Gb/s NIC for each GPU
extends: generic-machine

parameters:
  gpu_memory: 192GB  # Nominal.
  # This is the line rate; 48 GB/s is left after overhead [1].
  xgmi_speed: {default: 64GB/s, description: Of the link between two GPUs}
  xgmi_latency: {default: 0.5us, description: Of the link between two GPUs}  # Assumed.
  socket_speed: 16GB/s  # What NCCL counts on between AMD sockets [2].
  fabric: roce
  reduce_rate: 1767GB/s  # Memory of 5300 GB/s (nominal).

node:
  links:
    scale_up: {between: [gpu, gpu], kind: xgmi, bandwidth: $xgmi_speed, latency: $xgmi_latency}

gpu:  # Nominal, with assumed efficiencies.
  gpu_tflops: 1307
  multiprocessors: 304
  memory_bandwidth: 5300GB/s
  matmul_efficiency: 0.5
  fp8_efficiency: 0.5
  attention_efficiency: 0.3
