version: 1
name: "stored: all keys"
ranks: 4
devices:
  - {name: node0/gpu0, rank: 0, node: 0}
  - {name: node0/gpu1, rank: 1, node: 0}
  - {name: 3, rank: 3, cut: true}
  - {name: node0/nvswitch0, kind: nvswitch, node: 0, reduces: true}
  - {name: node0/nvswitch1, kind: nvswitch, node: 0}
  - {name: node0/pcie0, kind: pcie-switch, node: 0}
  - {name: node0/cpu0, kind: cpu, node: 0}
  - {name: node0/nic0, kind: nic, node: 0}
switches: [leaf, "no"]
links:
  - {between: [node0/gpu0, node0/nvswitch0], bandwidth: 25GB/s, latency: 0.3us, count: 6, kind: nvlink}
  - {between: [node0/gpu0, node0/nvswitch1], bandwidth: 25GB/s, latency: 0.3us, kind: xgmi}
  - {between: [node0/gpu0, node0/gpu1], bandwidth: 28GB/s, latency: 0us, kind: hccs, health: 0.25}
  - {between: [node0/gpu1, node0/pcie0], bandwidth: 31.5GB/s, latency: 0.2us, kind: pcie}
  - {between: [node0/pcie0, node0/cpu0], bandwidth: 10GB/s, latency: 0.2us, kind: socket}
  - {between: [node0/pcie0, node0/nic0], bandwidth: 31.5GB/s, latency: 0.2us}
  - {between: [node0/nic0, leaf], bandwidth: 50GB/s, latency: 1us, kind: infiniband}
  - {between: [leaf, "no"], bandwidth: 66666666666.666664B/s, latency: 1e-06s, kind: roce}
  - {between: [2, "no"], bandwidth: 12.5GB/s, latency: 15us, kind: efa}
  - {between: [3, leaf], bandwidth: 1.25GB/s, latency: 25us, kind: tcp, cut: true}
striped:
  - [node0/nvswitch0, node0/nvswitch1]
addresses: [1, 0, 3, 2]
cut: ["node0/gpu0:node0/nvswitch1@2000us"]
degrade: ["leaf=0.5@3000us"]
late: ["node0/gpu1=100us"]
slow: ["2=0.75"]
cost: {alpha: 2us, reduce_rate: 500GB/s}
routing: spray
gpu_memory: 80GiB
compute_capability: 9.0
cpu_vendor: amd
pcie_switches_per_cpu: 2
library: nccl
constants:
  kernel_time: 3us
  launch_time: 3us
  peer_launch_time: 3us
  channel_launch_time: 3us
  ll_overhead: 3us
  ll128_overhead: 3us
  simple_overhead: 3us
  fence_time: 3us
  p2p_fence_time: 3us
  ll_rate: 7GB/s
  ll128_rate: 7GB/s
  simple_rate: 7GB/s
  p2p_rate: 7GB/s
  copy_rate: 7GB/s
  nvls_rate: 7GB/s
  nvls_copy_rate: 7GB/s
  nvls_network_rate: 7GB/s
  nvls_latency: 3us
  nvlink_efficiency: 0.5
  nvls_efficiency: 0.5
  nvls_network_share: 0.5
  incast_share: 0.5
  pcie_efficiency: 0.5
  nic_efficiency: 0.5
  efa_efficiency: 0.5
  proxy_start: 3us
  post_overhead: 3us
  proxy_latency: 3us
  roce_latency: 3us
  efa_latency: 3us
  tcp_latency: 3us
  ll_network_rate: 7GB/s
  tcp_stream_rate: 7GB/s
  host_read_rate: 7GB/s
  host_memory_rate: 7GB/s
  hccl_launch_time: 3us
  hccl_aiv_launch_time: 3us
  hccl_start_time: 3us
  hccl_step_time: 3us
  hccl_rdma_step_time: 3us
  hccl_copy_rate: 7GB/s
  hccs_efficiency: 0.5
  hccs_duplex_share: 0.5
  hccs_reduce_share: 0.5
gpu:
  gpu_tflops: 2
  fp8_speedup: 2
  multiprocessors: 2
  memory_bandwidth: 7GB/s
  kernel_gap: 3us
  matmul_efficiency: 0.5
  fp8_efficiency: 0.5
  attention_efficiency: 0.5
  memory_efficiency: 0.5
  stock_attention_efficiency: 0.5
  stock_memory_efficiency: 0.5
  speed_spread: 0.5
  matmul_tail: 0.5
  overlap_cost: 0.5
  tensor_overlap_cost: 0.5
likely:
  - {span: one-domain, from: 1B, most_ranks: 8, low: 0.75, high: 1.5}
  - {span: network, from: 1MiB, most_ranks: 64, low: 0.5, high: 2}
