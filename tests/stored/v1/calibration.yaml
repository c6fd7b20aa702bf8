# Written by collsim calibrate, from 1 run. The median error went from 6.8% to 1.3%.
version: 1
extends: "dgx-h100"
library: nccl
constants:
  fence_time: 2.81us  # loose; was 2.86us
  incast_share: 0.895  # loose; was 0.9
  kernel_time: 3.99us  # loose; was 4.68us
  ll128_overhead: 2us  # fixed; was 2.03us
  ll128_rate: 17.4GB/s  # fixed; was 17.6GB/s
  ll_network_rate: 3.16GB/s  # loose; was 2.85GB/s
  ll_overhead: 0.255us  # loose; was 0.293us
  ll_rate: 17.6GB/s  # loose; was 15.4GB/s
  nic_efficiency: 0.976  # fixed; was 0.975
  nvlink_efficiency: 0.849  # loose; was 0.852
  nvls_copy_rate: 25.3GB/s  # loose; was 23GB/s
  nvls_latency: 3.36us  # loose; was 3.49us
  nvls_network_rate: 3.65GB/s  # loose; was 3.01GB/s
  nvls_rate: 7.3GB/s  # loose; was 7.02GB/s
  post_overhead: 3.29us  # loose; was 3.33us
  proxy_latency: 1.17us  # loose; was 1.27us
  proxy_start: 4.85us  # loose; was 5.91us
  roce_latency: 1.7us  # loose; was 1.93us
  simple_rate: 25.3GB/s  # fixed; was 23.4GB/s
parameters:
  fabric: "roce"
  nics: "4"
cut:
  - "node0/gpu7:node0/nvswitch0"
degrade:
  - "node0/nic0=0.9"
