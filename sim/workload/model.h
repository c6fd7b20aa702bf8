// The shape of a model, and what follows from that alone.
#pragma once

#include <optional>
#include <string>

namespace collsim {

/// A model that is known only by its totals, such as a convolutional network. Its layers are its gradient buckets, and
/// a sample is one token.
struct ModelTotals {
  double parameters = 0;
  double forward_flops = 0;  ///< For one sample.
  double activations = 0;    ///< The numbers that its layers put out for one sample.
};

/// A decoder-only transformer, unless it has `totals`.
struct ModelShape {
  std::string name;
  int layers = 1;
  int hidden = 1;
  int ffn_hidden = 1;  ///< Of one expert, if there are any.
  int heads = 1;
  int kv_heads = 1;
  int head_dim = 1;
  int vocab = 1;
  int seq_len = 1;
  bool gated_mlp = false;
  bool tied_embeddings = false;
  int experts = 0;  ///< 0 for a dense model.
  int experts_per_token = 0;
  int shared_ffn_hidden = 0;  ///< Of the experts that every token goes through.
  std::optional<ModelTotals> totals;

  double query_width() const { return static_cast<double>(heads) * head_dim; }
  double key_width() const { return static_cast<double>(kv_heads) * head_dim; }
  /// Of the MLP that every token goes through.
  double dense_ffn_hidden() const { return experts > 0 ? shared_ffn_hidden : ffn_hidden; }
  /// How many matrices an MLP has before its activation.
  double up_matrices() const { return gated_mlp ? 2 : 1; }

  /// Norms and biases are left out of all these.
  double dense_layer_parameters() const {
    return hidden * (2 * query_width() + 2 * key_width() + (up_matrices() + 1) * dense_ffn_hidden() + experts);
  }
  double expert_parameters() const { return (up_matrices() + 1) * hidden * ffn_hidden; }
  double embedding_parameters() const { return static_cast<double>(vocab) * hidden; }
  double parameters() const {
    if (totals) return totals->parameters;
    return layers * (dense_layer_parameters() + experts * expert_parameters()) +
           (tied_embeddings ? 1 : 2) * embedding_parameters();
  }

  /// Forward and backward, as MFU counts them (Chowdhery et al., 2022): no recomputation, and no causal mask.
  double flops_per_token() const {
    if (totals) return 3 * totals->forward_flops;
    const double weights = dense_layer_parameters() + experts_per_token * expert_parameters();
    return 6 * (layers * (weights + 2 * query_width() * seq_len) + embedding_parameters());
  }
};

}  // namespace collsim
