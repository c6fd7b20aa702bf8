#include "sim/libraries/nccl/tuning/work.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>

// After NCCL's src/enqueue.cc.
namespace collsim::nccl {
namespace {

/// A chunk is halved, down to `floor`, while a channel has fewer than `chunks` of them to pipeline.
struct Shrinking {
  double chunks;
  Bytes floor;
};

Bytes shrunk(Bytes chunk, Bytes per_channel, std::initializer_list<Shrinking> rules) {
  for (const Shrinking& rule : rules) {
    while (std::floor(per_channel / chunk) < rule.chunks && chunk > rule.floor) chunk = chunk / 2;
  }
  return chunk;
}

class Divider {
 public:
  Divider(const Profile& profile, const Environment& environment, const Call& call, Algorithm algorithm,
          Protocol protocol)
      : profile_{profile},
        environment_{environment},
        call_{call},
        algorithm_{algorithm},
        protocol_{protocol},
        heads_(profile.graph_of(algorithm).routes) {}

  Work work(int channels) const {
    const int existing = uses_nvls(algorithm_) ? profile_.nvls_channels : profile_.channels;
    const int wanted = channels > 0 ? std::min(channels, existing) : wanted_channels();
    Work work{.channels = channels_with_work(wanted)};
    Bytes chunk = slot();
    if (is_simple_ring() && !has_root(call_.collective)) {
      chunk = 4 * slot();
      work.slices_per_chunk = 2;
      work.slices_in_flight = buffer_slots / 2;
    }
    work.chunk = aligned(pipelined(chunk, call_.size / work.channels));
    return work;
  }

 private:
  bool is_simple_ring() const { return algorithm_ == Algorithm::ring && protocol_ == Protocol::simple; }

  int most_threads() const {
    if (protocol_ == Protocol::ll128) return 640;
    return is_simple_ring() && profile_.ring.speed_inside * profile_.ring.routes <= 12_GBps ? 256 : 512;
  }

  /// The least that makes a thread worth its cost.
  Bytes per_thread() const {
    if (algorithm_ == Algorithm::collnet_direct) return 512_B * heads_;
    if (algorithm_ == Algorithm::collnet_chain) return 512_B;
    if (protocol_ == Protocol::simple) return 64_B;
    return algorithm_ == Algorithm::ring && protocol_ == Protocol::ll ? 8_B * profile_.ranks : 8_B;
  }

  int wanted_channels() const {
    if (uses_nvls(algorithm_)) return profile_.nvls_channels;
    return static_cast<int>(std::clamp<double>(call_.size / (per_thread() * most_threads()), 1, profile_.channels));
  }

  /// Work is dealt in whole cells, which may run out before the channels do.
  int channels_with_work(int wanted) const {
    const int minor = environment_.version.minor;
    if (minor < 23) return wanted;
    const Bytes cell = (call_.collective == Collective::all_reduce ? 16_KiB : 32_KiB) /
                       (protocol_ == Protocol::ll ? 4 : 1) / (minor <= 28 ? 2 : 1);
    const double cells = std::max(1.0, std::ceil(call_.size / cell));
    return static_cast<int>(std::ceil(cells / std::ceil(cells / wanted)));
  }

  Bytes slot() const {
    if (protocol_ == Protocol::simple) return environment_.buffsize / buffer_slots;
    const Bytes buffer = protocol_ == Protocol::ll ? environment_.ll_buffsize : environment_.ll128_buffsize;
    return buffer / buffer_slots * payload_share(protocol_);
  }

  Bytes pipelined(Bytes chunk, Bytes per_channel) const {
    const double ranks_per_node = static_cast<double>(profile_.ranks) / profile_.nodes;
    switch (algorithm_) {
      case Algorithm::tree: {
        if (protocol_ != Protocol::ll128) return chunk;
        const double depth = (1 + std::ilogb(profile_.nodes) + ranks_per_node / 10) / ranks_per_node;
        return shrunk(chunk, per_channel, {{64 * depth, 128_KiB}, {16 * depth, 32_KiB}});
      }
      case Algorithm::pat:
        return shrunk(chunk, per_channel, {{call_.collective == Collective::all_gather ? 32.0 : 16.0, 64_KiB}});
      case Algorithm::nvls:
        return shrunk(128_KiB, per_channel, {{64 * heads_, 64_KiB}, {8 * heads_, 32_KiB}, {2 * heads_, 16_KiB}});
      case Algorithm::nvls_tree: {
        const bool is_dgx_b200 = profile_.compute_capability >= 100 && profile_.cpu_vendor != CpuVendor::arm;
        return shrunk(profile_.nodes >= 4 || is_dgx_b200 ? 64_KiB : 128_KiB, per_channel,
                      {{4 * heads_, 64_KiB}, {heads_, 32_KiB}});
      }
      // The sizes at which CollNetDirect's chunks shrink are assumed.
      case Algorithm::collnet_direct: return shrunk(chunk, per_channel, {{64 * heads_, 128_KiB}, {8 * heads_, 32_KiB}});
      case Algorithm::collnet_chain:
        return shrunk(std::min(chunk, 256_KiB), per_channel,
                      {{64 * ranks_per_node, 128_KiB}, {8 * ranks_per_node, 64_KiB}, {ranks_per_node, 32_KiB}});
      default: return chunk;
    }
  }

  Bytes aligned(Bytes chunk) const {
    const Bytes flagged_grain = protocol_ == Protocol::ll ? 16_B : 1920_B;
    const Bytes grain = protocol_ == Protocol::simple ? 512_B : flagged_grain;
    return grain * std::floor(chunk / grain);
  }

  const Profile& profile_;
  const Environment& environment_;
  const Call& call_;
  Algorithm algorithm_;
  Protocol protocol_;
  double heads_;
};

}  // namespace

Bytes Work::slice_of(Bytes actual_chunk) const {
  const Bytes smallest = chunk / slices_per_chunk / 32;
  return std::min(actual_chunk, std::max(actual_chunk / slices_per_chunk, smallest));
}

Work divide_work(const Profile& profile, const Environment& environment, const Call& call, Algorithm algorithm,
                 Protocol protocol, int channels) {
  return Divider{profile, environment, call, algorithm, protocol}.work(channels);
}

}  // namespace collsim::nccl
