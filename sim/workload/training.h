// A model, and how it is trained on some number of GPUs.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/names.h"
#include "sim/core/units.h"
#include "sim/workload/model.h"

namespace collsim {

enum class Precision : std::uint8_t { fp16, bf16, fp8 };
enum class Recompute : std::uint8_t { none, selective, full };
/// What data-parallel ranks divide among themselves. Each includes those before it.
enum class Sharding : std::uint8_t { none, optimizer, gradients, full };

inline constexpr auto precisions =
    std::to_array<Named<Precision>>({{"fp16", Precision::fp16}, {"bf16", Precision::bf16}, {"fp8", Precision::fp8}});
inline constexpr auto recomputes = std::to_array<Named<Recompute>>(
    {{"none", Recompute::none}, {"selective", Recompute::selective}, {"full", Recompute::full}});
inline constexpr auto shardings = std::to_array<Named<Sharding>>({{"none", Sharding::none},
                                                                  {"optimizer", Sharding::optimizer},
                                                                  {"gradients", Sharding::gradients},
                                                                  {"full", Sharding::full},
                                                                  {"hybrid", Sharding::full},
                                                                  {"zero1", Sharding::optimizer},
                                                                  {"zero2", Sharding::gradients},
                                                                  {"zero3", Sharding::full},
                                                                  {"fsdp", Sharding::full}});

/// What a search can choose. GPUs are numbered as in Megatron: tensor fastest, then context, data and pipeline.
struct ParallelLayout {
  int tp = 1;
  int pp = 1;
  int dp = 1;
  int cp = 1;
  int ep = 1;  ///< It divides the GPUs of a stage again, and adds none.
  int virtual_stages = 1;
  int micro_batch = 1;
  Recompute recompute = Recompute::none;
  bool sequence_parallel = false;
  Sharding sharding = Sharding::none;

  int stage_gpus() const { return tp * cp * dp; }
  int gpus() const { return stage_gpus() * pp; }
  /// Chunk c of the model runs on stage c mod pp.
  int chunks() const { return pp * virtual_stages; }

  /// Or else once a step. A pipeline has so many micro-batches that it keeps its weights and gradients whole meanwhile.
  bool gathers_for_every_pass() const { return sharding == Sharding::full && pp == 1; }
  bool scatters_every_micro_batch() const { return sharding >= Sharding::gradients && pp == 1; }
};

/// Of one layer and one micro-batch on one GPU, without communication or recomputation.
struct LayerTimes {
  Duration forward;
  Duration backward;
};

struct Training {
  ModelShape model;
  Precision dtype = Precision::bf16;
  bool flash_attention = true;
  bool fp32_gradients = false;
  int global_batch = 1;
  ParallelLayout layout;
  std::vector<int> stage_layers;  ///< For each chunk; empty to divide them as evenly as can be.
  std::optional<LayerTimes> measured;
  // Where these are absent, the functions below follow the frameworks.
  std::optional<int> given_expert_tp;
  std::optional<int> given_shard_size;
  std::optional<bool> given_overlap;
  std::optional<bool> given_fused_kernels;

  int micro_batches() const { return global_batch / layout.dp / layout.micro_batch; }
  /// Of a micro-batch, on one rank of the context group.
  double micro_tokens() const { return static_cast<double>(layout.micro_batch) * model.seq_len / layout.cp; }
  double step_tokens() const { return static_cast<double>(global_batch) * model.seq_len; }
  Bytes gradient_bytes() const { return fp32_gradients ? 4_B : 2_B; }

  /// Experts that are spread over GPUs are kept whole.
  int expert_tp() const { return given_expert_tp.value_or(layout.ep > 1 ? 1 : layout.tp); }
  /// FSDP and ZeRO wrap a model of stock PyTorch layers. Megatron has kernels of its own, and so does all that has fp8.
  bool has_fused_kernels() const {
    return given_fused_kernels.value_or(layout.sharding < Sharding::gradients || dtype == Precision::fp8);
  }
  /// Megatron without a distributed optimiser waits for most of its communication. Later ones, DDP and FSDP do not.
  bool overlaps() const {
    return given_overlap.value_or(layout.sharding != Sharding::none || layout.tp * layout.pp == 1);
  }
};

/// The GPUs that hold the same weights: `replicas` groups, each of which divides them into `shards`.
struct Copies {
  int stride = 1;  ///< From one such GPU to the next.
  int shards = 1;
  int replicas = 1;
};

Copies dense_copies(const Training& training);
Copies expert_copies(const Training& training);

/// For each chunk. If they don't divide, the last chunk is the first to get fewer, as it also has the loss.
std::vector<int> layers_of_chunks(const Training& training);

/// Why the layout does not divide the model or the batch, and what to change; nothing if it does.
std::optional<std::string> misfit_of(const Training& training);

}  // namespace collsim
