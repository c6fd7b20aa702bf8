// Activations have 2 bytes. Traffic is counted in bytes for each number: 2 to read it, and 2 to write it.
#include "sim/workload/transformer.h"

#include <algorithm>

namespace collsim {
namespace {

/// Flash attention skips masked blocks of this many positions, and computes those on the diagonal whole.
constexpr double attention_block = 128;

/// A matrix of weights, and the tokens that go through it, on one GPU.
struct Linear {
  double tokens = 0;
  double inputs = 0;
  double outputs = 0;
  double copies = 1;  ///< Experts, each with so many tokens.
  bool may_be_fp8 = true;
};

struct LinearTimes {
  Duration forward;
  Duration input_gradient;
  Duration weight_gradient;
};

/// An operation that is bound by memory, in bytes for each number that it works on.
struct Pointwise {
  double forward = 0;
  double backward = 0;
  double kept = 0;
};

constexpr Pointwise norm{4, 10, 2};  // Backward, the input and its gradient are read again for the gain.
constexpr Pointwise residual_sum{6, 6, 0};
constexpr Pointwise residual_dropout{1, 7, 1};  // The mask, and backward also the bias.
constexpr Pointwise rotation{4, 4, 2};          // Or, in older models, a change of order.
constexpr Pointwise activation{4, 6, 2};
constexpr Pointwise gated_activation{6, 10, 4};
constexpr Pointwise softmax_with_dropout{9, 11, 5};
constexpr Pointwise permutation{8, 10, 2};     // Tokens are sorted by expert, and back again with their weights.
constexpr Pointwise cross_entropy{18, 14, 4};  // In fp32, in several kernels.
constexpr Pointwise lookup{4, 8, 0};

class Transformer {
 public:
  Transformer(const Training& training, const Gpu& gpu)
      : training_{training},
        model_{training.model},
        layout_{training.layout},
        gpu_{gpu},
        tokens_{training.micro_tokens()},
        residual_numbers_{residual_size(training) / 2_B},
        tensor_team_{Axis::tensor, layout_.tp, 1} {}

  Block embedding() const {
    Block block{.dense_parameters = model_.embedding_parameters() / layout_.tp};
    add(block, lookup, tokens_ * model_.hidden);
    block.backward.compute += gpu_.streaming(3 * block.dense_parameters * training_.gradient_bytes());
    add_partial_sums(block, {});
    return block;
  }

  Block layer() const {
    Block block{.dense_parameters = model_.dense_layer_parameters() / layout_.tp};
    add_attention_projections(block);
    const Block core = attention_core();
    block.add(core);
    if (model_.dense_ffn_hidden() > 0) add_dense_mlp(block);
    if (model_.experts > 0) add_experts(block);
    for (int half = 0; half < 2; ++half) {
      add(block, norm, residual_numbers_);
      add(block, residual_sum, residual_numbers_);
      // The recipes that came before flash attention have dropout.
      if (!training_.flash_attention) add(block, residual_dropout, residual_numbers_);
    }
    if (training_.measured) {
      block.forward.stretch(training_.measured->forward / block.forward.compute);
      block.backward.stretch(training_.measured->backward / block.backward.compute);
    }
    if (layout_.recompute == Recompute::selective) recompute(block, core.forward, block.kept - core.kept);
    if (layout_.recompute == Recompute::full) recompute(block, block.forward, residual_size(training_));
    return block;
  }

  Block head() const {
    const bool shares_embedding = model_.tied_embeddings && layout_.pp == 1;
    Block block{.dense_parameters = shares_embedding ? 0 : model_.embedding_parameters() / layout_.tp};
    const double words = static_cast<double>(model_.vocab) / layout_.tp;
    add(block, norm, residual_numbers_);
    add_split_by_outputs(block, {.tokens = tokens_, .inputs = hidden(), .outputs = words, .may_be_fp8 = false});
    add(block, cross_entropy, tokens_ * words);
    block.working = 2_B * tokens_ * words;
    return block;
  }

 private:
  double hidden() const { return model_.hidden; }
  double query_width() const { return model_.query_width() / layout_.tp; }
  /// With more ranks than heads, each has a copy of one.
  double key_width() const { return model_.key_width() / std::min(layout_.tp, model_.kv_heads); }
  bool is_fp8(const Linear& linear) const { return linear.may_be_fp8 && training_.dtype == Precision::fp8; }
  Bytes input_bytes(const Linear& linear) const { return is_fp8(linear) ? 1_B : 2_B; }

  void add(Block& block, const Pointwise& operation, double numbers) const {
    block.forward.compute += gpu_.streaming(Bytes{operation.forward * numbers});
    block.backward.compute += gpu_.streaming(Bytes{operation.backward * numbers});
    block.kept += Bytes{operation.kept * numbers};
  }

  LinearTimes add(Block& block, const Linear& linear) const {
    const auto [tokens, inputs, outputs, copies, may_be_fp8] = linear;
    const bool fp8 = is_fp8(linear);
    // The weights' gradient is added to that of the earlier micro-batches.
    const LinearTimes times{gpu_.matmul({tokens, outputs, inputs, copies, fp8}),
                            gpu_.matmul({tokens, inputs, outputs, copies, fp8}),
                            gpu_.matmul({inputs, outputs, tokens, copies, fp8, 2 * training_.gradient_bytes()})};
    block.forward.compute += times.forward;
    block.backward.compute += times.input_gradient + times.weight_gradient;
    if (fp8) {
      // Each operand is cast, and transposed too.
      block.forward.compute += gpu_.streaming(4_B * tokens * inputs * copies);
      block.backward.compute += gpu_.streaming(4_B * tokens * outputs * copies);
    }
    return times;
  }

  Exchange among_tensor_ranks(Collective collective, Duration cover = {}) const {
    return {tensor_team_, collective, 2_B * tokens_ * hidden(), 1, cover};
  }

  /// A product and the collective that it depends on can overlap in pieces, all but one of them.
  Duration in_pieces(Duration product) const {
    return training_.overlaps() ? product * (layout_.tp - 1) / layout_.tp : Duration{};
  }

  /// Every rank needs the whole input.
  void add_split_by_outputs(Block& block, const Linear& linear) const {
    const LinearTimes times = add(block, linear);
    block.kept += input_bytes(linear) * residual_numbers_;
    if (!layout_.sequence_parallel)
      return block.backward.add(among_tensor_ranks(Collective::all_reduce, times.weight_gradient));
    block.forward.add(among_tensor_ranks(Collective::all_gather, in_pieces(times.forward)));
    block.backward.add(among_tensor_ranks(Collective::all_gather, times.input_gradient));
    block.backward.add(among_tensor_ranks(Collective::reduce_scatter, times.weight_gradient));
  }

  void add_split_by_inputs(Block& block, const Linear& linear) const {
    block.kept += input_bytes(linear) * linear.tokens * linear.inputs;
    add_partial_sums(block, add(block, linear));
  }

  /// Every rank has a term of the output.
  void add_partial_sums(Block& block, const LinearTimes& times) const {
    if (!layout_.sequence_parallel) return block.forward.add(among_tensor_ranks(Collective::all_reduce));
    block.forward.add(among_tensor_ranks(Collective::reduce_scatter, in_pieces(times.forward)));
    block.backward.add(among_tensor_ranks(Collective::all_gather, in_pieces(times.input_gradient)));
  }

  void add_attention_projections(Block& block) const {
    const double width = query_width() + 2 * key_width();
    add_split_by_outputs(block, {tokens_, hidden(), width});
    add(block, rotation, tokens_ * width);
    add_split_by_inputs(block, {tokens_, query_width(), hidden()});
  }

  Block attention_core() const {
    Block core = training_.flash_attention ? fused_attention() : plain_attention();
    // Keys and values go round a ring, and backward their gradients too, beside all but one of the steps.
    const double steps = layout_.cp - 1;
    const Team ring{Axis::context, layout_.cp, layout_.tp};
    const Bytes keys_and_values = 4_B * tokens_ * key_width();
    core.forward.add({ring, Collective::send_recv, keys_and_values, steps, core.forward.compute * steps / layout_.cp});
    core.backward.add(
        {ring, Collective::send_recv, 2 * keys_and_values, steps, core.backward.compute * steps / layout_.cp});
    // Each step's result is merged into the sum so far.
    if (steps > 0) add(core, {10 * steps, 10 * steps}, tokens_ * (query_width() + 2 * key_width()));
    return core;
  }

  /// Two products forward and five backward, on the causal half of the scores.
  Block fused_attention() const {
    const double positions = (model_.seq_len + attention_block * layout_.cp) / 2;
    const double product = 2 * tokens_ * positions * query_width();
    Block core{.forward = {gpu_.attention(2 * product)}, .backward = {gpu_.attention(5 * product)}};
    // The queries' gradient is summed in fp32.
    core.backward.compute += gpu_.streaming(14_B * tokens_ * query_width(), 2);
    return core;
  }

  /// All the scores go through memory.
  Block plain_attention() const {
    const double queries = tokens_ / layout_.micro_batch;
    const double keys = model_.seq_len;
    const double width = model_.head_dim;
    const double heads = query_width() / width * layout_.micro_batch;
    const Duration to_scores = gpu_.matmul({queries, keys, width, heads});
    const Duration from_scores = gpu_.matmul({queries, width, keys, heads});
    Block core{.forward = {to_scores + from_scores}, .backward = {to_scores + 3 * from_scores}};
    add(core, softmax_with_dropout, queries * keys * heads);
    return core;
  }

  void add_dense_mlp(Block& block) const {
    const double width = model_.dense_ffn_hidden() / layout_.tp;
    add_split_by_outputs(block, {tokens_, hidden(), model_.up_matrices() * width});
    add(block, model_.gated_mlp ? gated_activation : activation, tokens_ * width);
    add_split_by_inputs(block, {tokens_, width, hidden()});
  }

  /// Each rank routes its own share of the tokens, and every expert gets as many.
  void add_experts(Block& block) const {
    const int split = training_.expert_tp();
    const double own = tokens_ / layout_.tp;
    const double routed = own * model_.experts_per_token;
    const double experts = static_cast<double>(model_.experts) / layout_.ep;
    const double width = static_cast<double>(model_.ffn_hidden) / split;
    const Linear up{routed * split / experts, hidden(), model_.up_matrices() * width, experts};
    block.expert_parameters = experts * model_.expert_parameters() / split;
    add(block,
        {.tokens = own, .inputs = hidden(), .outputs = static_cast<double>(model_.experts), .may_be_fp8 = false});
    add(block, permutation, routed * split * hidden());
    add(block, up);
    add(block, model_.gated_mlp ? gated_activation : activation, routed * split * width);
    add(block, Linear{up.tokens, width, hidden(), experts});
    block.kept += input_bytes(up) * routed * (hidden() + split * width);

    const Bytes gathered = 2_B * (layout_.ep > 1 ? routed : own) * hidden() * split;
    for (Pass* pass : {&block.forward, &block.backward}) {
      pass->add({{Axis::expert, layout_.ep, split}, Collective::all_to_all, 2_B * routed * hidden(), 2});
      pass->add({{Axis::tensor, split, 1}, Collective::all_gather, gathered});
      pass->add({{Axis::tensor, split, 1}, Collective::reduce_scatter, gathered});
    }
  }

  static void recompute(Block& block, const Pass& again, Bytes kept) {
    block.backward.add(again);
    block.working = block.kept - kept;
    block.kept = kept;
  }

  const Training& training_;
  const ModelShape& model_;
  const ParallelLayout& layout_;
  const Gpu& gpu_;
  double tokens_;
  double residual_numbers_;
  Team tensor_team_;
};

}  // namespace

ModelBlocks transformer_blocks(const Training& training, const Gpu& gpu) {
  const Transformer transformer{training, gpu};
  return {transformer.embedding(), transformer.layer(), transformer.head()};
}

Bytes residual_size(const Training& training) {
  const ParallelLayout& layout = training.layout;
  return 2_B * training.micro_tokens() * training.model.hidden / (layout.sequence_parallel ? layout.tp : 1);
}

}  // namespace collsim
