#include "sim/libraries/nccl/tuning/p2p.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "sim/libraries/nccl/tuning/work.h"

// After NCCL's src/enqueue.cc and src/init.cc.
namespace collsim::nccl {
namespace {

Bytes slot_size(const Profile& profile, const Environment& environment) {
  const bool is_gb200 = profile.compute_capability >= 100 && profile.cpu_vendor == CpuVendor::arm;
  const Bytes across_nodes = environment.p2p_net_chunksize.value_or(is_gb200 ? 256_KiB : 128_KiB);
  const Bytes in_one_node = profile.is_all_nvlink ? environment.p2p_nvl_chunksize : environment.p2p_pci_chunksize;
  return std::min(profile.nodes > 1 ? across_nodes : in_one_node, environment.buffsize / buffer_slots);
}

int channels_for(const Profile& profile, Bytes message, Bytes slot) {
  const int most = profile.p2p_channels_per_peer;
  int share_of_pool = most;
  while (share_of_pool > 1 && share_of_pool * profile.ranks > profile.p2p_channels) share_of_pool /= 2;
  const Bytes smallest_part = profile.nodes == 1 ? slot / 8 : slot / 2;
  const Bytes largest_part = profile.nodes == 1 ? slot * 32 : slot;
  auto channels = static_cast<int>(std::clamp<double>(std::ceil(message / smallest_part), 1, share_of_pool));
  while (message / channels > largest_part && 2 * channels <= most) channels *= 2;
  return channels;
}

/// Reversing the bits spreads neighbouring batches far apart in the pool.
int first_channel_of(int batch, int pool) {
  int channel = 0;
  for (int bit = 1; bit < pool; bit *= 2) channel = 2 * channel + ((batch & bit) != 0 ? 1 : 0);
  return channel;
}

}  // namespace

P2pWork divide_message(const Profile& profile, const Environment& environment, Bytes message, bool is_over_network) {
  const Bytes slot = slot_size(profile, environment);
  const int channels = channels_for(profile, message, slot);
  if (!is_over_network) {
    if (message / channels > 16_KiB) return {channels, Protocol::simple, slot};
    return {channels, Protocol::ll, environment.ll_buffsize / buffer_slots * payload_share(Protocol::ll)};
  }
  if (message < slot) return {channels, Protocol::simple, slot / 4};
  return {channels, Protocol::simple, message < 8 * slot ? slot / 2 : slot};
}

P2pOrder p2p_order(const Profile& profile) {
  const bool is_even = profile.nodes * profile.most_ranks_per_node == profile.ranks;
  P2pOrder order{is_even ? profile.nodes : profile.ranks, is_even ? profile.most_ranks_per_node : 1};
  const int batches_per_node = (order.gpus_per_node + p2p_rounds_per_batch - 1) / p2p_rounds_per_batch;
  // Triangular numbers modulo a power of two take each value once.
  const auto period = static_cast<int>(std::bit_ceil(static_cast<unsigned>(order.nodes)));
  int nodes_done = 0;
  for (int step = 1, node_offset = 0; step <= period; node_offset = (node_offset + step++) % period) {
    if (node_offset >= order.nodes) continue;
    for (int gpu_offset = 0; gpu_offset < order.gpus_per_node; ++gpu_offset) {
      const int batch =
          profile.nodes == 1 ? gpu_offset : nodes_done * batches_per_node + gpu_offset / p2p_rounds_per_batch;
      order.rounds.push_back({node_offset, gpu_offset, first_channel_of(batch, profile.p2p_channels)});
    }
    ++nodes_done;
  }
  return order;
}

}  // namespace collsim::nccl
